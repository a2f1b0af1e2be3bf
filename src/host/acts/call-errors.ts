import { Halt } from "../../kernel-sim";
import type { LiveRequest } from "../drivers/request";

export function createApprovalRequiredError({ op, method, url }: LiveRequest): Halt {
  return new Halt("refused", {
    code: "live-write-not-approved",
    message: `Live write \`${op}\` (${method} ${url}) was not sent, because this preview has no approval for it.`,
    fix: "Preview and apply in one step, or preview with the op's mock.",
  });
}

export function createWriteDeclinedError({ op }: LiveRequest): Halt {
  return new Halt("stopped", {
    code: "live-write-declined",
    message: `${op} was not approved, so it was not sent.`,
  });
}

export function createUnknownOutcomeError(op: string, actId?: string): Halt {
  const messagePrefix = actId === undefined ? "Another Act has just sent" : `Act ${actId} sent`;
  return new Halt("conflict", {
    code: "call-unknown",
    message: `${messagePrefix} the same ${op} Call, and its outcome is unknown. It was not sent again.`,
    fix: "If that Act has ended, resend the Call with the same idempotency key.",
  });
}

/** The error that the journal stores for an Act until the Act ends. */
export function createUnfinishedActError(): Halt {
  return new Halt("stopped", {
    code: "never-ended",
    message: "This Act is still running, or its host exited before it ended.",
  });
}
