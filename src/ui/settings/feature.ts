import { Settings, Stethoscope } from "lucide-react";
import { lazy } from "react";
import type { Feature } from "../feature";
import { openDialog } from "../store";

export default {
  dialogs: { settings: lazy(() => import("./settings-dialog")) },
  commands: [
    {
      title: "Settings: limits, capabilities and engine",
      icon: Settings,
      shortcut: "$mod+Comma",
      run: () => openDialog("settings"),
    },
    {
      title: "Doctor: check this browser",
      icon: Stethoscope,
      run: () => openDialog("settings", "Doctor"),
    },
  ],
} satisfies Feature;
