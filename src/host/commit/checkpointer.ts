import { DEFAULT_LIMITS, captureResult } from "../../kernel-sim";
import type { SessionHost } from "../session/host";

/** Writes a checkpoint in the background whenever one is due. */
export class Checkpointer {
  #pendingWrite: Promise<unknown> | undefined;

  constructor(private readonly host: SessionHost) {}

  /** A failure is ignored, because a later commit finds the checkpoint still due. */
  schedule(): void {
    this.#pendingWrite ??= captureResult(() => this.#writeWhileDue()).finally(
      () => (this.#pendingWrite = undefined),
    );
  }

  async waitUntilIdle(): Promise<void> {
    await this.#pendingWrite;
  }

  async #writeWhileDue(): Promise<void> {
    const { host } = this;
    for (let { head } = host; await host.journal.checkpoints.isDue(head); { head } = host) {
      const { epoch, position } = head;
      const checkpoint = await host
        .getPool("sandbox")
        .runTask({ principal: "(checkpoint)" }, (worker, runWithTimeout) =>
          runWithTimeout(DEFAULT_LIMITS, Infinity, () =>
            worker.callMethod("prepareCheckpoint", { epoch, position }),
          ),
        );
      await host.journal.checkpoints.write(head, checkpoint);
      if (head === host.head) return;
    }
  }
}
