import { Radio } from "lucide-react";
import type { ReactNode } from "react";
import { Badge, PHONE_MEDIA_QUERY, useMediaQuery } from "../../components";
import { openTab, useRingside } from "../../store";

/** A header badge that is displayed while any driver is live. */
export function LiveBadge(): ReactNode {
  const liveDrivers = useRingside((state) => state.settings.live);
  const isPhone = useMediaQuery(PHONE_MEDIA_QUERY);
  const [firstDriver] = liveDrivers ?? [];
  if (firstDriver === undefined) return null;
  const label = `Live: ${liveDrivers?.join(", ")}`;
  return (
    <button
      aria-label={label}
      type="button"
      title="These drivers send real requests"
      onClick={() => openTab({ type: "driver", name: firstDriver })}
    >
      <Badge tone="warning" icon={Radio}>
        {isPhone ? "Live" : label}
      </Badge>
    </button>
  );
}
