import { Network, Shapes, ShieldCheck, UserRound } from "lucide-react";
import { lazy } from "react";
import type { Feature } from "../feature";

export default {
  editors: {
    schema: {
      icon: Network,
      title: () => "Schema",
      component: lazy(() => import("./diagram/diagram")),
    },
    "kind-schema": {
      icon: Shapes,
      title: (name) => `${name} props`,
      component: lazy(() => import("./kind/kind-editor")),
    },
    authority: {
      icon: ShieldCheck,
      title: () => "Authority",
      component: lazy(() => import("./authority/authority-grid")),
    },
    role: { icon: UserRound, component: lazy(() => import("./authority/role-editor")) },
  },
  dialogs: { "add-derived": lazy(() => import("./kind/add-derived-dialog")) },
  views: [
    { label: "Schema", tab: { type: "schema", name: "" }, order: 10 },
    { label: "Authority", tab: { type: "authority", name: "" }, order: 30 },
  ],
} satisfies Feature;
