// The real side of the simulation: a developer's session and a server's session on one journal.
import { Journal, type JournalStorage } from "../../../journal";
import { openSession } from "../../node";
import type { Session } from "../../session/session";
import type { LoopbackServer } from "../loopback";
import { ManualClock } from "../manual-clock";
import { renderFiles, type Source } from "./source";

/** So small that most runs write checkpoints and replace their workers' stores. */
const CHECKPOINT_INTERVAL = { acts: 3, bytes: 200 };

export class System {
  readonly clock = new ManualClock();
  developer!: Session;
  server!: Session;
  /** The developer's process crashes at this storage call, before or after it takes effect. */
  crashPoint: { callIndex: number; isAfter: boolean } | undefined;
  hasCrashed = false;

  constructor(
    private readonly connectStorage: () => JournalStorage,
    readonly bank: LoopbackServer,
  ) {}

  async start(source: Source): Promise<void> {
    [this.developer, this.server] = await Promise.all([
      this.#openSession(source, this.#connectCrashingStorage(), false),
      this.#openSession(source, this.connectStorage(), true),
    ]);
    await this.server.commitDeployment("serve");
  }

  async restartDeveloper(source: Source): Promise<void> {
    await this.developer.close();
    [this.crashPoint, this.hasCrashed] = [undefined, false];
    this.developer = await this.#openSession(source, this.#connectCrashingStorage(), false);
  }

  async close(): Promise<void> {
    await Promise.all([this.developer.close(), this.server.close()]);
  }

  async #openSession(source: Source, storage: JournalStorage, followsDeployments: boolean) {
    const journal = new Journal(storage, CHECKPOINT_INTERVAL);
    const { clock } = this;
    return openSession({
      files: renderFiles(source),
      checked: true,
      journal,
      clock,
      followsDeployments,
    });
  }

  #connectCrashingStorage(): JournalStorage {
    const storage = this.connectStorage();
    const callStorage = async <T>(call: () => Promise<T>): Promise<T> => {
      const isCrashPoint = this.crashPoint !== undefined && this.crashPoint.callIndex-- === 0;
      const takesEffect = !this.hasCrashed && (!isCrashPoint || this.crashPoint?.isAfter);
      const hasCrashed = (this.hasCrashed ||= isCrashPoint);
      const result = takesEffect ? await call() : undefined;
      if (hasCrashed) throw new Error("The process has crashed.");
      return result as T;
    };
    return {
      get: (keys) => callStorage(() => storage.get(keys)),
      scan: (keyRange) => callStorage(() => storage.scan(keyRange)),
      write: (batch) => callStorage(() => storage.write(batch)),
      close: () => storage.close(),
    };
  }
}
