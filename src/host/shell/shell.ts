import pLimit from "p-limit";
import {
  Halt,
  OWNER_PRINCIPAL,
  captureResult,
  unwrapResult,
  type ActRecord,
  type Definitions,
  type Limits,
  type Problem,
  type Result,
} from "../../kernel-sim";
import {
  getCompletionPrefix,
  type CheckedBlock,
  type BlockRequest,
  type CompilerJob,
  type BlockCompletions,
  type ShellScope,
} from "../../languages/typescript";
import { CheckedBlockRequest } from "../acts/block-request";
import type { CallOptions, RequestOptions } from "../session/options";
import type { Session } from "../session/session";
import { ShellBindings } from "./bindings";
import { BlockProgram } from "./block-program";
import { COMMAND_NAMES, HELP_TEXT, parseCommand } from "./commands";
import { isCommand, MAX_BLOCK_LENGTH } from "./entries";
import { getShellScope } from "./exported-definitions";
import { countEdits, type ShellBackend, type ShellReply } from "./reply";

export interface ShellOptions extends Omit<CallOptions, "signal"> {
  /** Commits each block as it runs. Default: `false`. */
  readonly apply?: boolean;
}

/**
 * One principal's interactive shell on a workspace. Each block is type-checked against the
 * principal's exports, then run as an Act. The seam still enforces its authority.
 */
export class Shell implements ShellBackend {
  readonly principal: string;
  readonly #session: Session;
  readonly #options: ShellOptions;
  readonly #bindings = new ShellBindings();
  #blockCount = 0;
  /** The preview that `:apply` would commit. */
  #pendingPreview: { record: ActRecord; block: number } | undefined;
  /** Serializes entries, because each depends on the bindings of the previous one. */
  readonly #enqueueTask = pLimit(1);

  /** @throws {Halt} If `options.principal` is unknown. */
  constructor(session: Session, options: ShellOptions = {}) {
    this.principal = options.principal ?? OWNER_PRINCIPAL;
    this.#session = session;
    this.#options = options;
    this.#getScope();
  }

  get definitions(): Definitions {
    return this.#session.workspace.definitions;
  }

  submitEntry(text: string, signal?: AbortSignal): Promise<ShellReply> {
    return this.#runExclusive(async () =>
      isCommand(text)
        ? this.#runCommand(text, signal)
        : this.#retainPreview(await this.#evaluateBlock(text, signal)),
    );
  }

  /** Runs a block without retaining it for `:apply`, for a caller that applies records by id. */
  runBlock(source: string, signal?: AbortSignal): Promise<ShellReply> {
    return this.#runExclusive(() => this.#evaluateBlock(source, signal));
  }

  /** Like `:apply`, but also allows the mocks of `mockedDrivers` to be applied. */
  applyWithMocks(mockedDrivers: readonly string[], signal?: AbortSignal): Promise<ShellReply> {
    return this.#runExclusive(() =>
      this.#applyPending({
        signal,
        mock: [...(this.#session.settings.mock ?? []), ...mockedDrivers],
      }),
    );
  }

  async getCompletions(text: string): Promise<BlockCompletions> {
    if (/^:\w*$/.test(text))
      return { typed: text, names: COMMAND_NAMES.filter((name) => name.startsWith(text)) };
    const result = await captureResult(() => {
      const request = this.#buildBlockRequest(
        text.replace(/^:type\s/, ""),
        getCompletionPrefix(text),
      );
      return this.#runCompilerJob((compiler) => compiler.completeBlock(request));
    });
    return result.outcome === "ok" ? result.value : { typed: "", names: [] };
  }

  #runExclusive(task: () => Promise<ShellReply>): Promise<ShellReply> {
    return this.#enqueueTask(async () => {
      const block = this.#blockCount + 1;
      const result = await captureResult(task);
      const hasUnappliedEdits = this.#getUnappliedBlock() !== undefined;
      return {
        ...(result.outcome === "ok" ? result.value : result),
        block,
        unapplied: hasUnappliedEdits,
      };
    });
  }

  async #runCommand(text: string, signal?: AbortSignal): Promise<ShellReply> {
    const { name, argument } = parseCommand(text);
    const createTextReply = (output: string): ShellReply => ({ outcome: "ok", text: output });
    switch (name) {
      case "type": {
        const request = this.#buildBlockRequest(argument);
        return createTextReply(
          unwrapResult(
            await this.#runCompilerJob<Result<string>>(
              (compiler) => compiler.getBlockType(request),
              signal,
            ),
          ),
        );
      }
      case "apply":
        return this.#applyPending({ signal });
      case "commands":
        return createTextReply(this.#getScope().commands);
      case "bindings":
        return createTextReply([...this.#bindings.visibleBindings.keys()].join("\n"));
      case "help":
        return createTextReply(HELP_TEXT);
      case "reset":
        this.#bindings.clear();
        this.#pendingPreview = undefined;
        return { outcome: "ok" };
    }
  }

  async #evaluateBlock(source: string, signal?: AbortSignal): Promise<ShellReply> {
    const request = this.#buildBlockRequest(source);
    this.#blockCount++;
    const block = unwrapResult(
      await this.#runCompilerJob<Result<CheckedBlock>>(
        (compiler) => compiler.checkBlock(request),
        signal,
      ),
    );
    const { earlierBindings, ownBindings } = this.#bindings.resolveBlockBindings(block);
    // The bindings are returned with the result, so they get only part of the `output` limit.
    const maxCaptureLength = this.#getLimits().output / 4;
    const program = new BlockProgram(block, this.#getScope(), {
      earlierBindings,
      ownBindings,
      maxCaptureLength,
    });

    // Each block needs its own seed, or all blocks would generate the same ids.
    const seed = this.#options.seed && `${this.#options.seed}/${request.number}`;
    const { apply, ...options } = { ...this.#options, signal, seed };
    const actionRequest = new CheckedBlockRequest(program.source);
    const record = apply
      ? await this.#session.act(actionRequest, options)
      : (await this.#session.preview(actionRequest, options)).record;
    const warnings = program.mapProblemLocations(record.warnings);
    if (record.outcome !== "ok") {
      return {
        outcome: record.outcome,
        record,
        errors: program.mapProblemLocations(record.errors),
        warnings,
      };
    }
    const { result, capturedSources } = program.parseReturnValue(record.value);
    warnings.push(...this.#bindings.commitBindings(ownBindings, capturedSources, maxCaptureLength));
    return { outcome: "ok", value: result, record, warnings };
  }

  /**
   * Retains a preview for `:apply`. A block with no edits does not replace one with pending edits.
   */
  #retainPreview(reply: ShellReply): ShellReply {
    const { record, warnings = [] } = reply;
    const unappliedBlock = this.#getUnappliedBlock();
    if (record?.outcome !== "ok" || record.applied) return reply;
    if (unappliedBlock !== undefined && countEdits(record) === 0) return reply;
    const hasEffects = countEdits(record) + record.calls.length > 0;
    this.#pendingPreview = hasEffects ? { record, block: this.#blockCount } : undefined;
    return unappliedBlock === undefined
      ? reply
      : { ...reply, warnings: [...warnings, createDroppedEditsWarning(unappliedBlock)] };
  }

  /** Returns the number of the block whose edits `:apply` would commit. */
  #getUnappliedBlock(): number | undefined {
    return this.#pendingPreview && countEdits(this.#pendingPreview.record) > 0
      ? this.#pendingPreview.block
      : undefined;
  }

  async #applyPending(overrides: RequestOptions): Promise<ShellReply> {
    const { apply, ...options } = { ...this.#options, ...overrides };
    if (apply) return { outcome: "ok" };
    if (this.#pendingPreview === undefined) {
      const message = "There is no pending block to apply.";
      throw new Halt("invalid", { code: "nothing-to-apply", message });
    }
    const record = await this.#session.apply(this.#pendingPreview.record.id, options);
    if (record.applied || record.outcome === "conflict") this.#pendingPreview = undefined;
    return { outcome: record.outcome, record, errors: record.errors };
  }

  #runCompilerJob<T>(job: CompilerJob<T>, signal?: AbortSignal): Promise<T> {
    return this.#session.checker.run(job, this.#getLimits(), { signal, principal: this.principal });
  }

  #buildBlockRequest(source: string, prefix?: string): BlockRequest {
    if (source.length > MAX_BLOCK_LENGTH) {
      const message = `A block may have at most ${MAX_BLOCK_LENGTH} characters.`;
      throw new Halt("limit", { code: "too-large", message, fix: "Split it into several blocks." });
    }
    const { declarations, names } = this.#getScope();
    return {
      number: this.#blockCount + 1,
      source,
      scope: { declarations, names },
      bindings: this.#bindings.getReferencedBindings(source, prefix),
    };
  }

  #getScope(): ShellScope {
    return getShellScope(this.definitions, this.principal);
  }

  #getLimits(): Limits {
    return this.#session.getLimits(this.#options);
  }
}

function createDroppedEditsWarning(block: number): Problem {
  const fix = "Apply each block's edits before the next, or make them all in one block.";
  return { code: "edits-dropped", message: `The edits of block ${block} were not applied.`, fix };
}
