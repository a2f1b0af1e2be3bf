import { Play, Share2, SquareTerminal } from "lucide-react";
import { lazy } from "react";
import type { Feature } from "../feature";
import { getOpenWorkspace } from "../persistence";
import { openDialog } from "../store";
import { UntrustedBanner } from "./untrusted/banner";
import { replaySharedAct } from "./untrusted/replay-shared-act";
import { ShareButton } from "./share-button";

export default {
  header: [{ slot: "end", component: ShareButton }],
  banners: [UntrustedBanner],
  dialogs: {
    share: lazy(() => import("./share-dialog")),
    untrusted: lazy(() => import("./untrusted/dialog")),
    "run-in-node": lazy(() => import("./run-in-node/dialog")),
  },
  commands: [
    { title: "Share", icon: Share2, run: () => openDialog("share") },
    {
      title: "Replay the Act that came with this workspace",
      icon: Play,
      isAvailable: () => getOpenWorkspace().opening.act !== undefined,
      run: replaySharedAct,
    },
    { title: "Run in Node", icon: SquareTerminal, run: () => openDialog("run-in-node") },
  ],
} satisfies Feature;
