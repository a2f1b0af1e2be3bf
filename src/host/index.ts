export { isBaseUrl } from "./drivers/request";
export type { LiveRequest } from "./drivers/request";
export type {
  Breakpoint,
  DebuggerFrame,
  Pause,
  StepQuery,
  DebuggerVariable,
} from "../worker-sandbox";
export { createMemoryJournal, Journal } from "../journal";
export type {
  ActSummary,
  Deployment,
  JournalDump,
  JournalStorage,
  PortableRecord,
} from "../journal";
export type { AuthorityChange, DefinitionChange } from "../workspace/compare";
export type * from "./deployments/reports";
export type * from "./session/history-results";
export type * from "./session/options";
export type * from "./session/reports";
export type * from "./session/session";
