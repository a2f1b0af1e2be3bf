export { runLineMove } from "./lines/line-steps";
export { downloadRecord } from "./export-record";
export { startTestRun } from "./tests/test-runs";
export { stepTimeline } from "./timeline/playback";
