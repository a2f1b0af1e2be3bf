// Shared by expressions and the SDK. The guest bundles this directory, so it imports nothing else.
// Functions can catch the errors thrown here, so changing a message can break replay.
export { addDays, daysBetween } from "./dates";
export { fixed, round, toScale } from "./numbers";
