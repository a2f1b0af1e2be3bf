export { splitEntries, isCommand, isUnfinished } from "./entries";
export { buildExportedDefinitions } from "./exported-definitions";
export { countEdits, type ShellBackend, type ShellReply } from "./reply";
export { Shell, type ShellOptions } from "./shell";
