import { Share2 } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "../components";
import { IS_EMBEDDED, openDialog } from "../store";

export function ShareButton(): ReactNode {
  if (IS_EMBEDDED) return null;
  return (
    <Button icon={Share2} onClick={() => openDialog("share")}>
      Share
    </Button>
  );
}
