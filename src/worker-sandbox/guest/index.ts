export type { Guest } from "./engine";
export { GUEST_GLOBALS } from "./globals";
export type { GuestSources } from "./code/link";
export { createGuest } from "./quickjs/interpreter";
