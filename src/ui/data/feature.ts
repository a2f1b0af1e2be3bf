import { Box, FileUp, History, SearchCode, Table2 } from "lucide-react";
import { lazy } from "react";
import type { Feature } from "../feature";
import { openDialog, openTab } from "../store";
import { DropZone } from "./import/drop-zone";
import { viewObjectsAfterAct } from "./as-of/as-of-position";

const QUERY_TAB = { type: "query", name: "" };
const openImportDialog = (): void => openDialog("import-data");

export default {
  editors: {
    kind: { icon: Table2, component: lazy(() => import("./table/kind-table")) },
    object: { icon: Box, component: lazy(() => import("./object/object-page")) },
    query: {
      icon: SearchCode,
      title: () => "Query",
      component: lazy(() => import("./query/query-pane")),
    },
  },
  views: [{ label: "Query", tab: QUERY_TAB, order: 20 }],
  banners: [DropZone],
  dialogs: {
    "import-data": lazy(() => import("./import/import-dialog")),
    "replace-data": lazy(() => import("./replace/replace-data-dialog")),
    "add-object": lazy(() => import("./edits/add-dialog")),
  },
  creators: [
    { section: "kind", label: "From a spreadsheet or JSON…", icon: FileUp, run: openImportDialog },
  ],
  commands: [
    { title: "Import Excel, CSV or JSON…", icon: FileUp, run: openImportDialog },
    { title: "Query the objects", icon: SearchCode, run: () => openTab(QUERY_TAB) },
  ],
  runActions: [
    {
      label: "View the objects as of this Act",
      icon: History,
      isAvailable: ({ record }) => record.applied,
      run: ({ record }) => viewObjectsAfterAct(record),
    },
  ],
} satisfies Feature;
