import {
  Braces,
  FileText,
  FlaskConical,
  Plug,
  ShieldCheck,
  Table2,
  Workflow,
  Zap,
  type LucideIcon,
} from "lucide-react";
import type { Tone } from "../components";

export interface ExplorerSection {
  /** The type of the tabs that its entries open. */
  readonly type: "action" | "function" | "recipe" | "kind" | "driver" | "role" | "test" | "file";
  readonly title: string;
  /** The singular noun for an entry, as used in a sentence. */
  readonly noun: string;
  /** A one-line description of this type of entry. */
  readonly description: string;
  readonly icon: LucideIcon;
  readonly tone: Tone;
}

export const SECTIONS: readonly ExplorerSection[] = [
  {
    type: "action",
    title: "Actions",
    noun: "Action",
    icon: Zap,
    tone: "warning",
    description: "A named operation that people can run.",
  },
  {
    type: "function",
    title: "Functions",
    noun: "Function",
    icon: Braces,
    tone: "accent",
    description: "TypeScript that can do only what it declares.",
  },
  {
    type: "recipe",
    title: "Recipes",
    noun: "recipe",
    icon: Workflow,
    tone: "accent",
    description: "Steps on a canvas, with no code.",
  },
  {
    type: "kind",
    title: "Kinds",
    noun: "kind",
    icon: Table2,
    tone: "info",
    description: "A type of object, and its table.",
  },
  {
    type: "driver",
    title: "Drivers",
    noun: "driver",
    icon: Plug,
    tone: "call",
    description: "An external service, mocked or live.",
  },
  {
    type: "role",
    title: "Roles",
    noun: "role",
    icon: ShieldCheck,
    tone: "neutral",
    description: "What a principal may read and do.",
  },
  {
    type: "test",
    title: "Tests",
    noun: "test",
    icon: FlaskConical,
    tone: "success",
    description: "An input and its expected result.",
  },
  {
    type: "file",
    title: "Files",
    noun: "file",
    icon: FileText,
    tone: "neutral",
    description: "A helper module or a data file.",
  },
];

export const getSection = (type: unknown): ExplorerSection =>
  SECTIONS.find((section) => section.type === type)!;

/** Whether entries of `type` are declared in the manifest. The others exist only as files. */
export function isDeclaredInManifest(
  type: ExplorerSection["type"],
): type is Exclude<ExplorerSection["type"], "recipe" | "test" | "file"> {
  return type !== "recipe" && type !== "test" && type !== "file";
}
