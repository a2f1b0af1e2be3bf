import {
  DEFAULT_LIMITS,
  Halt,
  createLimitError,
  createRandom,
  type Access,
  type Json,
  type Limits,
} from "../../kernel-sim";
import { JsonExporter, type GuestValueReader } from "./boundary";
import type { LinkedFunction } from "./code/link";
import { GuestPendingCalls } from "./pending-calls";
import { LOG_LEVELS } from "./runtime/platform";
import { HostOpcode } from "./runtime/protocol";

/** Instruments user code to report events to the host as it runs. The stepper implements this. */
export interface Probe {
  /** The name of the function through which instrumented code calls the host. */
  readonly hostName: string;
  rewrite(linkedFunction: LinkedFunction): readonly string[];
  /** Handles `HostOpcode.probe`. */
  handleEvent(
    invocation: GuestInvocation,
    firstOperand: Json | undefined,
    secondOperand: Json | undefined,
    thirdOperand: Json | undefined,
  ): Json;
}

const utf8Encoder = new TextEncoder();

/** The host side of one run of a Function, on either engine. It handles the guest's host calls. */
export class GuestInvocation {
  readonly calls: GuestPendingCalls;
  /** Set once the Function has returned. */
  result: { readonly value: Json | undefined } | undefined;
  /** Returns the engine's current stack trace. */
  captureStack: () => string = () => "";
  readonly #argumentLimits: Limits;
  #nextRandom: (() => number) | undefined;

  constructor(
    readonly linkedFunction: LinkedFunction,
    readonly access: Access,
    readonly probe: Probe | undefined,
  ) {
    const { limits } = access;
    const { output } = DEFAULT_LIMITS;
    this.calls = new GuestPendingCalls(linkedFunction);
    // A low `output` limit applies to the result only, not to the arguments of a read or write.
    this.#argumentLimits = limits.output < output ? { ...limits, output } : limits;
    access.getLocation = () => linkedFunction.findStackLocation(this.captureStack());
  }

  handleHostCall<V>(
    reader: GuestValueReader<V>,
    opcode: number,
    firstOperand: V,
    secondOperand: V,
    thirdOperand: V,
  ): Json | void {
    const { access } = this;
    if (opcode <= HostOpcode.delete)
      return this.#handleObjectCall(reader, opcode, firstOperand, secondOperand, thirdOperand);
    switch (opcode) {
      case HostOpcode.call: {
        const op = getByIndex(this.linkedFunction.manifest.ops, reader.peek(firstOperand));
        const ticket = access.startCall(op, this.#copyArgument(reader, secondOperand, "input"));
        this.calls.markStarted(ticket, op, this.captureStack());
        return ticket;
      }
      case HostOpcode.markAwaited:
        return this.calls.markAwaited(reader.peek(firstOperand));
      case HostOpcode.now:
        return access.getCurrentTime();
      case HostOpcode.whoami:
        return access.getPrincipal();
      case HostOpcode.random:
        return (this.#nextRandom ??= createRandom(access.createSeed()))();
      case HostOpcode.refuse:
        return access.refuse(
          asString(reader.peek(firstOperand)) ?? "",
          asString(reader.peek(secondOperand)),
        );
      case HostOpcode.log:
        return access.log(
          getByIndex(LOG_LEVELS, reader.peek(firstOperand)),
          asString(reader.peek(secondOperand)) ?? "",
        );
      case HostOpcode.denyHiddenProp:
        return access.denyHiddenProp(asString(reader.peek(firstOperand)) ?? "");
      case HostOpcode.reportResult:
        return this.#handleReturn(reader, firstOperand);
      case HostOpcode.reportUncaught:
        throw this.#createUncaughtError(
          asString(reader.peek(firstOperand)) ?? "",
          asString(reader.peek(secondOperand)) ?? "",
          reader.peek(thirdOperand),
        );
      default: {
        const copyProbeArgument = (value: V): Json | undefined =>
          this.#copyArgument(reader, value, "probe");
        return this.probe?.handleEvent(
          this,
          copyProbeArgument(firstOperand),
          copyProbeArgument(secondOperand),
          copyProbeArgument(thirdOperand),
        );
      }
    }
  }

  #handleObjectCall<V>(
    reader: GuestValueReader<V>,
    opcode: number,
    firstOperand: V,
    secondOperand: V,
    thirdOperand: V,
  ): Json | void {
    const { access } = this;
    const kind = getByIndex(this.linkedFunction.manifest.kinds, reader.peek(firstOperand));
    if (opcode === HostOpcode.list)
      return access.list(kind, this.#copyArgument(reader, secondOperand, "options"));
    if (opcode === HostOpcode.count)
      return access.count(kind, this.#copyArgument(reader, secondOperand, "options"));
    if (opcode === HostOpcode.create)
      return access.create(kind, this.#copyArgument(reader, secondOperand, kind));
    const id = this.#copyArgument(reader, secondOperand, "id");
    if (opcode === HostOpcode.get)
      return access.get(kind, id, this.#copyArgument(reader, thirdOperand, "options"));
    if (opcode === HostOpcode.find)
      return access.find(kind, id, this.#copyArgument(reader, thirdOperand, "options"));
    if (opcode === HostOpcode.update)
      return access.update(kind, id, this.#copyArgument(reader, thirdOperand, kind));
    return access.delete(kind, id);
  }

  #copyArgument<V>(reader: GuestValueReader<V>, value: V, rootName: string): Json | undefined {
    const peekResult = reader.peek(value);
    if (peekResult === undefined || typeof peekResult === "string") return peekResult;
    return new JsonExporter(reader, rootName, this.#argumentLimits).copy(value);
  }

  #handleReturn<V>(reader: GuestValueReader<V>, result: V): void {
    const { limits } = this.access;
    const exporter = new JsonExporter(reader, "result", limits);
    const value = exporter.copy(result);
    // Each unit of `size` is at most 25 bytes of JSON (a number), so most values need no exact
    // measurement.
    const mayExceedLimit = exporter.size * 25 > limits.output;
    if (mayExceedLimit && utf8Encoder.encode(JSON.stringify(value)).length > limits.output) {
      throw createLimitError("output", limits);
    }
    this.result = { value };
    this.calls.markFunctionReturned();
  }

  #createUncaughtError(description: string, stack: string, ticket: unknown): Halt {
    const message = description.length > 2000 ? `${description.slice(0, 2000)}…` : description;
    const location = this.linkedFunction.findStackLocation(stack);
    const problem = this.calls.getFailure(ticket) ?? {
      code: "function-threw",
      message,
      ...location,
    };
    return new Halt("failed", problem);
  }
}

function asString(value: unknown): string | undefined {
  return typeof value === "string" ? value : undefined;
}

function getByIndex<T>(choices: readonly T[], index: unknown): T {
  const selectedChoice = typeof index === "number" ? choices[index] : undefined;
  if (selectedChoice !== undefined) return selectedChoice;
  throw new Halt("denied", { code: "unknown-request", message: "The SDK has no such call." });
}
