import { Braces, Zap } from "lucide-react";
import { lazy } from "react";
import type { Feature } from "../feature";
import { FunctionEditor } from "./function-editor";

export default {
  editors: {
    function: { icon: Braces, title: (name) => `${name}.ts`, component: FunctionEditor },
    action: { icon: Zap, component: lazy(() => import("./action-editor")) },
  },
} satisfies Feature;
