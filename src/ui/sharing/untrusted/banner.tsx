import { Inbox, Play } from "lucide-react";
import type { ReactNode } from "react";
import { getOpenWorkspace } from "../../persistence";
import { Banner, Button, PHONE_MEDIA_QUERY, useMediaQuery } from "../../components";
import { IS_EMBEDDED, openDialog, useRingside } from "../../store";
import { replaySharedAct } from "./replay-shared-act";
import "./banner.css";

export function UntrustedBanner(): ReactNode {
  const isUntrusted = useRingside((state) => state.workspace.untrusted);
  const hasAct = getOpenWorkspace().opening.act !== undefined;
  // On a phone the banner is limited to one row, because it appears above every screen.
  const isCompact = useMediaQuery(PHONE_MEDIA_QUERY) && hasAct && !IS_EMBEDDED;
  if (!isUntrusted || (IS_EMBEDDED && !hasAct)) return null;
  const actions = (
    <>
      {!IS_EMBEDDED && (
        <Button size="small" onClick={() => openDialog("untrusted")}>
          What is this?
        </Button>
      )}
      {hasAct && (
        <Button
          size="small"
          variant="primary"
          icon={isCompact ? undefined : Play}
          onClick={() => void replaySharedAct()}
        >
          Replay their Act
        </Button>
      )}
    </>
  );
  return (
    <div className="untrusted-banner" data-compact={isCompact}>
      <Banner icon={Inbox} actions={actions}>
        {IS_EMBEDDED ? "This comes with a recorded Act." : <strong>Untrusted.</strong>}
        {!IS_EMBEDDED && !isCompact && " None of its code runs automatically."}
      </Banner>
    </div>
  );
}
