import { FileJson, Plug } from "lucide-react";
import { lazy } from "react";
import type { Feature } from "../feature";
import { openDialog } from "../store";
import { syncConnections } from "./live/connections";
import { LiveBadge } from "./live/live-badge";

const openImportDialog = (): void => openDialog("import-openapi");

export default {
  start: syncConnections,
  editors: { driver: { icon: Plug, component: lazy(() => import("./driver-editor")) } },
  header: [{ slot: "end", component: LiveBadge }],
  dialogs: { "import-openapi": lazy(() => import("./import-dialog")) },
  creators: [{ section: "driver", label: "From OpenAPI…", icon: FileJson, run: openImportDialog }],
  commands: [{ title: "Add a driver from OpenAPI", icon: FileJson, run: openImportDialog }],
} satisfies Feature;
