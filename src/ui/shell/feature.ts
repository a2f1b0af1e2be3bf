import { SquareTerminal } from "lucide-react";
import { lazy } from "react";
import type { Feature } from "../feature";
import { showPane } from "../store";

export default {
  panes: [{ label: "Shell", order: 50, component: lazy(() => import("./shell-pane")) }],
  commands: [{ title: "Open the shell", icon: SquareTerminal, run: () => showPane("Shell") }],
  shortcuts: [
    {
      where: "In the shell",
      keys: {
        "Run the block": "Enter",
        "Add a line": "Shift+Enter",
        Complete: "Tab",
        "Recall an earlier block": "ArrowUp",
        "End a running block": "Escape",
      },
    },
  ],
} satisfies Feature;
