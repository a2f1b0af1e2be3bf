import { Plus } from "lucide-react";
import { lazy } from "react";
import type { Feature } from "../feature";
import { openDialog } from "../store";
import { SECTIONS } from "./sections";

export default {
  dialogs: {
    create: lazy(() => import("./create-dialog")),
    rename: lazy(() => import("./rename-dialog")),
  },
  commands: SECTIONS.map(({ type, noun }) => ({
    title: `New ${noun}`,
    icon: Plus,
    run: () => openDialog("create", type),
  })),
} satisfies Feature;
