// A separate entry, so that zod is loaded only to validate an external record.
export { parseRecord } from "./parse-record";
export { validateRecord } from "./record-schema";
