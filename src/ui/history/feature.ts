import { lazy } from "react";
import type { Feature } from "../feature";

export default {
  panes: [{ label: "History", order: 20, component: lazy(() => import("./history-pane")) }],
  dialogs: {
    deployment: lazy(() => import("./deployment-dialog")),
    "pending-deployment": lazy(() => import("./pending-deployment-dialog")),
  },
} satisfies Feature;
