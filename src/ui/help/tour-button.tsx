import { Compass } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "../components";
import { IS_EMBEDDED, openDialog, safeLocalStorage, useRingside } from "../store";

export const TOUR_SEEN_KEY = "ringside.tour-seen";

/** The tour never starts automatically. This button is displayed until it has been opened once. */
export function TourButton(): ReactNode {
  const isTourOpen = useRingside((state) => state.dialog?.name === "tour");
  if (IS_EMBEDDED || isTourOpen || safeLocalStorage.getItem(TOUR_SEEN_KEY)) return null;
  return (
    <Button variant="ghost" icon={Compass} className="wide-only" onClick={() => openDialog("tour")}>
      Tour
    </Button>
  );
}
