import {
  conformFields,
  buildHaltedRecord,
  getOwnProperty,
  type ActRecord,
  type ActRequest,
  type CallResult,
  type Call,
  type LiveCall,
} from "../../kernel-sim";
import { HttpDrivers, type HttpCall, type PreparedCall } from "../drivers/http-drivers";
import { fillTemplate } from "../drivers/request";
import { SecretStore } from "../drivers/secrets";
import { hashJson, type UnappliedAct, type LiveWrite } from "../../journal";
import type { SessionContext } from "../session/context";
import type { LoadedWorkspaceVersion } from "../session/host";
import type { CallOptions } from "../session/options";
import { createStoppedError, raceWithAbort } from "../abort";
import { assertNotPinnedElsewhere } from "./apply-errors";
import {
  createWriteDeclinedError,
  createApprovalRequiredError,
  createUnfinishedActError,
  createUnknownOutcomeError,
} from "./call-errors";

type WriteClaim = Omit<LiveWrite, "call"> & { readonly isNew?: boolean };

/**
 * Sends one Act's live Calls. A write is approved first, every Call is journalled before it is
 * sent, and no write is duplicated.
 */
export class LiveCallSender {
  readonly #drivers: HttpDrivers;
  readonly #secrets: SecretStore;
  readonly #startTime = Date.now();
  /** The journalled state of each Call, by index. */
  readonly #storedCalls = new Map<number, Call>();
  readonly #writeNames: string[] = [];
  /** How many times the Act has made each write. Identical writes within one Act are distinct. */
  readonly #writeCounts = new Map<string, number>();
  readonly #pendingSends: Promise<unknown>[] = [];
  #approvalChain: Promise<unknown> = Promise.resolve();
  #versionSavePromise: Promise<void> | undefined;
  #requestHash: string | undefined;
  /** The first error that prevented a Call. Once it is set, no further Call is sent. */
  #haltError: unknown;

  constructor(
    private readonly context: SessionContext,
    private readonly loadedVersion: LoadedWorkspaceVersion,
    private readonly request: ActRequest,
    private readonly basePosition: number,
    private readonly options: Pick<CallOptions, "approve" | "resend">,
  ) {
    const { host } = context;
    this.#drivers = host.drivers ??= new HttpDrivers(host.platform.fetch);
    this.#secrets = new SecretStore(context.settings.secrets);
  }

  readonly send = (call: LiveCall): Promise<CallResult> => {
    const httpCall = this.#buildHttpCall(call);
    const sendPromise =
      httpCall.op.effect === "write"
        ? this.#sendWrite(call, httpCall)
        : this.#sendRead(call, httpCall);
    this.#pendingSends.push(sendPromise.catch((error: unknown) => (this.#haltError ??= error)));
    return raceWithAbort(sendPromise, httpCall.signal);
  };

  /** Waits for in-flight Calls, then stores the record with the known state of its live Calls. */
  async finish(
    evaluatedRecord: ActRecord,
  ): Promise<{ record: ActRecord; unappliedAct?: UnappliedAct }> {
    if (this.#pendingSends.length === 0) return { record: evaluatedRecord };
    this.#haltError ??= createStoppedError();
    await Promise.all(this.#pendingSends);
    const record = { ...evaluatedRecord, calls: this.#completeCalls(evaluatedRecord.calls) };
    if (this.#storedCalls.size === 0) return { record };
    const unappliedAct = {
      record,
      began: this.#startTime,
      writes: this.#writeNames,
      ended: true,
    } as const;
    await this.context.host.journal.unappliedActs.saveFinalRecord(unappliedAct, [
      ...this.#storedCalls.keys(),
    ]);
    this.context.host.emitEvent({ type: "history" });
    return { record, unappliedAct };
  }

  #buildHttpCall({ op: name, input }: LiveCall): HttpCall {
    const { definitions } = this.loadedVersion;
    const { settings, limits, leaseRequest } = this.context;
    const op = definitions.ops.get(name) as HttpCall["op"];
    const baseUrl = getOwnProperty(settings.baseUrls ?? {}, op.driver);
    const { oauth } = definitions.drivers.get(op.driver) ?? {};
    return {
      op,
      input,
      oauth,
      baseUrl,
      limits,
      secrets: this.#secrets,
      signal: leaseRequest.signal,
    };
  }

  async #sendRead(call: LiveCall, httpCall: HttpCall): Promise<CallResult> {
    return this.#journalAndSend(call, httpCall, this.#drivers.prepareCall(httpCall));
  }

  async #sendWrite(call: LiveCall, httpCall: HttpCall): Promise<CallResult> {
    assertNotPinnedElsewhere(this.context.head, this.request.version);
    const { id } = this.request;
    const { op, input, baseUrl = "" } = httpCall;
    const previousWrite = await this.context.host.journal.unappliedActs.findOpenWrite(
      this.#computeIntent(call),
    );
    const isNew = typeof previousWrite === "string";
    // A result is reused only for the same origin: a staging server's result is invalid in
    // production.
    if (!isNew && previousWrite.call.output !== undefined && previousWrite.origin === baseUrl) {
      const callResult = {
        output: previousWrite.call.output,
        key: previousWrite.call.key,
        reused: previousWrite.act,
      };
      await this.#saveCall(call, callResult);
      this.#writeNames.push(previousWrite.name);
      return callResult;
    }
    if (!isNew && previousWrite.call.status === "unknown" && !this.options.resend) {
      throw createUnknownOutcomeError(op.name, previousWrite.act);
    }

    const newKey =
      op.idempotencyKey === undefined
        ? `${id}-${call.index}`
        : fillTemplate(op.idempotencyKey, input);
    const keyedCall = { ...httpCall, key: isNew ? newKey : previousWrite.call.key };
    const preparedCall = this.#drivers.prepareCall(keyedCall);
    await this.#requestApproval(preparedCall);
    const name = isNew ? previousWrite : previousWrite.name;
    return this.#journalAndSend(call, keyedCall, preparedCall, {
      name,
      act: id,
      origin: baseUrl,
      isNew,
    });
  }

  #computeIntent({ op, input }: LiveCall): string {
    this.#requestHash ??= hashRequest(this.loadedVersion, this.request);
    const writeHash = hashJson([this.#requestHash, op, input]);
    const repeatIndex = this.#writeCounts.get(writeHash) ?? 0;
    this.#writeCounts.set(writeHash, repeatIndex + 1);
    return `${writeHash}.${repeatIndex}`;
  }

  #requestApproval({ redactedRequest }: PreparedCall): Promise<unknown> {
    const { approve } = this.options;
    if (approve === undefined) throw createApprovalRequiredError(redactedRequest);
    const approvalPromise = this.#approvalChain.then(async () => {
      if (this.#haltError) throw this.#haltError;
      if (!(await approve(redactedRequest))) throw createWriteDeclinedError(redactedRequest);
    });
    return (this.#approvalChain = raceWithAbort(approvalPromise, this.context.leaseRequest.signal));
  }

  #journalAndSend(
    call: LiveCall,
    httpCall: HttpCall,
    preparedCall: PreparedCall,
    writeClaim?: WriteClaim,
  ): Promise<CallResult> {
    const sendCall = async (): Promise<CallResult> => {
      if (this.#haltError) throw this.#haltError;
      const sendMetadata = {
        ...(writeClaim && { key: httpCall.key }),
        started: Date.now() - this.#startTime,
      };
      if (!(await this.#saveCall(call, { ...sendMetadata, status: "unknown" }, writeClaim)))
        throw createUnknownOutcomeError(call.op);
      if (writeClaim) this.#writeNames.push(writeClaim.name);
      const result = await raceWithAbort(preparedCall.send(), httpCall.signal);
      const callResult = {
        ...result,
        ...sendMetadata,
        duration: Date.now() - this.#startTime - sendMetadata.started,
      };
      await this.#saveCall(call, callResult, writeClaim && { ...writeClaim, isNew: false });
      return callResult;
    };
    return this.#drivers.runWithConcurrencyLimit(httpCall.op, sendCall, httpCall.signal);
  }

  async #saveCall(
    { index, op, input }: LiveCall,
    callState: CallResult & Pick<Call, "status">,
    writeClaim?: WriteClaim,
  ): Promise<boolean> {
    const { journal } = this.context.host;
    await (this.#versionSavePromise ??= journal.versions.save(this.loadedVersion.version));
    const call: Call = { op, input, ...callState, mode: "live" };
    const unappliedAct = {
      record: buildHaltedRecord(this.request, this.basePosition, createUnfinishedActError()),
      began: this.#startTime,
    };
    const isSaved = await journal.unappliedActs.saveCall(
      unappliedAct,
      index,
      call,
      writeClaim && { ...writeClaim, call },
    );
    if (isSaved) this.#storedCalls.set(index, call);
    return isSaved;
  }

  /** Fills in unfinished live Calls from `#storedCalls`: only the host knows which were sent. */
  #completeCalls(calls: readonly Call[]): Call[] {
    return calls.map((call, index) => {
      if (call.mode === "mock" || call.output !== undefined || call.error) return call;
      return this.#storedCalls.get(index) ?? { op: call.op, input: call.input, mode: "live" };
    });
  }
}

/**
 * Hashes the Action, input and principal. Defaults are filled in, so that equivalent inputs match.
 */
function hashRequest(
  { definitions }: LoadedWorkspaceVersion,
  { action, input, principal }: ActRequest,
): string {
  const fields = definitions.actions.get(action)?.input;
  const options = { subject: "The input", outcome: "invalid" } as const;
  return hashJson([action, fields ? conformFields(fields, input, options) : input, principal]);
}
