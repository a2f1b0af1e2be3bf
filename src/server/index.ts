export { createMcpServer } from "./mcp/tools";
export { ENDPOINT_PATHS, PROTOCOL_HEADER, type ServerLimits, type ShellMessage } from "./protocol";
export type { ServerLogger } from "./responses";
export { startServer } from "./server";
export { getTokenId, TokenStore, type TokenEntry } from "./token-store";
