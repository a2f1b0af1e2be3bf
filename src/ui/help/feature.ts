import { Compass, Keyboard, Search } from "lucide-react";
import { lazy } from "react";
import type { Feature } from "../feature";
import { openDialog } from "../store";
import { TourButton } from "./tour-button";

export default {
  header: [{ slot: "end", component: TourButton }],
  dialogs: {
    palette: lazy(() => import("./palette")),
    shortcuts: lazy(() => import("./shortcuts-sheet")),
    tour: lazy(() => import("./tour")),
  },
  commands: [
    {
      title: "Search or run a command",
      icon: Search,
      shortcut: "$mod+KeyK",
      isAvailable: ({ dialog }) => dialog?.name !== "palette",
      run: () => openDialog("palette"),
    },
    {
      title: "Keyboard shortcuts",
      icon: Keyboard,
      shortcut: "$mod+Shift+Slash",
      run: () => openDialog("shortcuts"),
    },
    { title: "Take the tour", icon: Compass, run: () => openDialog("tour") },
  ],
} satisfies Feature;
