import { Braces, Workflow } from "lucide-react";
import { lazy } from "react";
import type { Feature } from "../feature";
import { getState, openDialog } from "../store";

export default {
  editors: { recipe: { icon: Workflow, component: lazy(() => import("./recipe-editor")) } },
  dialogs: { "convert-recipe": lazy(() => import("./convert-dialog")) },
  shortcuts: [
    {
      where: "On the canvas",
      keys: {
        "Next step": "ArrowDown",
        "Select the next step too": "Shift+ArrowDown",
        "Move down, into or out of a block": "Alt+ArrowDown",
        Collapse: "ArrowLeft",
        "Edit the step (Esc returns)": "Enter",
        "Add a step after": "A",
        "Add a step before": "Shift+A",
        Duplicate: "$mod+D",
        "Copy as YAML": "$mod+C",
        "Paste after": "$mod+V",
        Delete: "Delete",
        "Preview up to here": "Shift+Enter",
        "Fit the recipe": "0",
        "Write an expression in a field": "=",
        "Complete an expression": "Ctrl+Space",
      },
    },
  ],
  commands: [
    {
      title: "Convert this recipe to a Function",
      icon: Braces,
      isAvailable: ({ tab }) => tab?.type === "recipe",
      run: () => openDialog("convert-recipe", getState().tab?.name),
    },
  ],
} satisfies Feature;
