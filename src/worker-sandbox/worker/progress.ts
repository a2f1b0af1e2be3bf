import type { ActProgress } from "../../kernel-sim";

/** Each line is one message, and a page would be slow to process all of a long log. */
const MAX_LOG_LINES = 1000;
const TRUNCATION_NOTICE = { level: "warn", text: "… remaining log lines omitted …" } as const;
/** A message costs more than a mock Call, so only the first few Calls are sent individually. */
const UNBATCHED_CALL_COUNT = 10;
const CALL_BATCH_SIZE = 50;

/**
 * Forwards one Act's Calls and its first `MAX_LOG_LINES` log lines to `sendBatch`. A live Call is
 * never buffered.
 */
export function createProgressBatcher(
  sendBatch: (batch: readonly ActProgress[]) => void,
): (progress: ActProgress) => void {
  const buffer: ActProgress[] = [];
  let [callCount, lineCount] = [0, 0];
  return (progress) => {
    if ("call" in progress) {
      buffer.push(progress);
      const canBuffer = ++callCount > UNBATCHED_CALL_COUNT && progress.call.mode === "mock";
      if (canBuffer && buffer.length < CALL_BATCH_SIZE) return;
    } else {
      if (++lineCount > MAX_LOG_LINES + 1) return;
      buffer.push(lineCount > MAX_LOG_LINES ? { log: TRUNCATION_NOTICE } : progress);
    }
    sendBatch(buffer.splice(0));
  };
}
