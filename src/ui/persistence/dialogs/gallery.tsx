import {
  Boxes,
  FileArchive,
  FilePlus2,
  FolderOpen,
  Landmark,
  Network,
  Package,
  ShoppingBasket,
  WandSparkles,
  type LucideIcon,
} from "lucide-react";
import type { ReactNode } from "react";
import { EXAMPLES } from "../../../workspace/examples";
import type { DialogProps } from "../../feature";
import { Button, Dialog } from "../../components";
import { runWithErrorToast } from "../../store";
import { createFromExample } from "../workspace-commands";
import { chooseDirectory, chooseZip } from "../loading/file-choosers";
import { WorkspaceList } from "./workspace-list";

const EXAMPLE_ICONS = new Map<string, LucideIcon>([
  ["shop", ShoppingBasket],
  ["network", Network],
  ["payables", Landmark],
  ["spellbook", WandSparkles],
  ["package-set", Package],
  ["empty", FilePlus2],
]);

export default function Gallery({ onClose }: DialogProps): ReactNode {
  return (
    <Dialog
      title="Examples and workspaces"
      description="Each example opens as your own workspace, which is stored in this browser."
      size="large"
      onClose={onClose}
      footer={
        <>
          <Button icon={FolderOpen} onClick={chooseDirectory}>
            Open folder…
          </Button>
          <Button icon={FileArchive} onClick={chooseZip}>
            Open zip…
          </Button>
        </>
      }
    >
      <ul className="gallery" aria-label="Examples">
        {EXAMPLES.map((example) => {
          const Icon = EXAMPLE_ICONS.get(example.name) ?? Boxes;
          return (
            <li key={example.name}>
              <button
                type="button"
                className="card"
                onClick={() => void runWithErrorToast(() => createFromExample(example))}
              >
                <strong className="row">
                  <Icon />
                  {example.title}
                </strong>
                <span className="muted small">{example.summary}</span>
              </button>
            </li>
          );
        })}
      </ul>
      <WorkspaceList onClose={onClose} />
    </Dialog>
  );
}
