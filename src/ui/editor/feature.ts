import { FileClock, FileText, FlaskConical } from "lucide-react";
import type { Feature } from "../feature";
import { FileEditor, HistoricalFileEditor, TestEditor } from "./file-editors";

const getBaseName = (path: string): string => path.slice(path.lastIndexOf("/") + 1);

export default {
  editors: {
    file: { icon: FileText, title: getBaseName, component: FileEditor },
    test: { icon: FlaskConical, component: TestEditor },
    past: {
      icon: FileClock,
      title: (path) => `${getBaseName(path)} (as it ran)`,
      component: HistoricalFileEditor,
    },
  },
  shortcuts: [
    {
      where: "In code",
      keys: {
        Complete: "Control+Space",
        "Toggle a breakpoint": "F9",
        "Go to the definition": "F12",
        Find: "$mod+KeyF",
        "Let Tab leave the editor": "Control+KeyM",
        "All editor commands": "F1",
      },
    },
  ],
} satisfies Feature;
