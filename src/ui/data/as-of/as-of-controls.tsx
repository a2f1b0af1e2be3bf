import { History } from "lucide-react";
import type { ReactNode } from "react";
import { Banner, Button, formatTime, Popover } from "../../components";
import { useRequest, useRingside } from "../../store";
import "../data.css";
import { useAsOf, setAsOfPosition } from "./as-of-position";

export function AsOfButton(): ReactNode {
  const { asOfPosition } = useAsOf();
  const position = useRingside((state) => state.position);
  if (position === 0) return null;
  return (
    <Popover
      label="As of"
      align="end"
      trigger={
        <Button variant="ghost" icon={History}>
          {asOfPosition === undefined ? "As of now" : `As of ${asOfPosition} of ${position}`}
        </Button>
      }
    >
      <PositionPicker asOfPosition={asOfPosition} position={position} />
    </Popover>
  );
}

function PositionPicker({
  asOfPosition,
  position,
}: {
  asOfPosition: number | undefined;
  position: number;
}): ReactNode {
  const { value } = useRequest("history", (session, options) => session.history({}, options));
  // "Now" is a separate stop, because the data files may have changed objects since the last Act.
  const nowPosition = position + 1;
  const selectedPosition = asOfPosition ?? nowPosition;
  const selectPosition = (newPosition: number): void =>
    setAsOfPosition(newPosition === nowPosition ? undefined : newPosition);
  const positionOptions = [
    { position: nowPosition, label: "Now", time: "" },
    ...(value?.records ?? [])
      .filter(({ applied }) => applied)
      .map(({ base, action, time }) => ({
        position: base + 1,
        label: `After ${action}`,
        time: formatTime(time),
      })),
    { position: 0, label: "Before any Act", time: "" },
  ];
  return (
    <div className="as-of-picker stack">
      <input
        type="range"
        aria-label="Applied Acts"
        max={nowPosition}
        value={selectedPosition}
        onChange={(event) => selectPosition(event.target.valueAsNumber)}
      />
      <ul>
        {positionOptions.map((positionOption) => (
          <li key={positionOption.position}>
            <button
              type="button"
              className="row"
              aria-current={positionOption.position === selectedPosition}
              onClick={() => selectPosition(positionOption.position)}
            >
              <span className="muted numeric">
                {positionOption.position < nowPosition && positionOption.position}
              </span>
              <span className="grow truncate">{positionOption.label}</span>
              <span className="muted small">{positionOption.time}</span>
            </button>
          </li>
        ))}
      </ul>
    </div>
  );
}

/** Displayed while the objects are viewed at a past position. */
export function AsOfBanner(): ReactNode {
  const { asOfPosition } = useAsOf();
  const position = useRingside((state) => state.position);
  if (asOfPosition === undefined) return null;
  return (
    <Banner
      tone="info"
      icon={History}
      actions={
        <Button size="small" onClick={() => setAsOfPosition(undefined)}>
          Back to now
        </Button>
      }
    >
      The objects as they were{" "}
      {asOfPosition === 0 ? "before any Act" : `after Act ${asOfPosition} of ${position}`}. The past
      is read-only.
    </Banner>
  );
}
