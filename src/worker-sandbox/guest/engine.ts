import {
  Halt,
  type Access,
  type Engine,
  type FunctionDefinition,
  type Json,
  type SettledCall,
} from "../../kernel-sim";
import { GuestInvocation, type Probe } from "./invocation";
import { LinkedFunction, type GuestSources } from "./code/link";

/** A backend that runs Functions: the interpreter or the native engine. Each worker has one. */
export interface Guest {
  /** Cheap: each Function is compiled on its first invocation. */
  createEngine(sources: GuestSources, probe?: Probe): Engine;
  /** Performs the initialization that would otherwise delay the first invocation. */
  warmUp(): void;
}

/**
 * A fresh JavaScript environment for one invocation. Its methods throw `Halt`s with a source
 * location.
 */
export interface Realm {
  startPure(input: Json): void;
  /** `start` and `settle` also drain the promise job queue. */
  start(input: Json): void | Promise<void>;
  settle(settledCall: SettledCall): void | Promise<void>;
  /** Fails the invocation if there is an unhandled promise rejection. */
  checkRejections(): void;
  close(): void;
}

/** The logic common to both engines: linking, the order in which Calls settle, and completion. */
export class RealmEngine implements Engine {
  readonly #linkedFunctions = new WeakMap<FunctionDefinition, LinkedFunction>();

  constructor(
    private readonly openRealm: (invocation: GuestInvocation) => Realm,
    private readonly sources: GuestSources,
    private readonly probe?: Probe,
  ) {}

  async run(functionDefinition: FunctionDefinition, input: Json, access: Access): Promise<unknown> {
    const invocation = this.#createInvocation(functionDefinition, access);
    const realm = this.openRealm(invocation);
    try {
      await realm.start(input);
      while (invocation.calls.pendingCount > 0) {
        const settledCall = await access.waitForNextCall();
        invocation.calls.markSettled(settledCall);
        await realm.settle(settledCall);
      }
      if (invocation.result)
        for (const warning of invocation.calls.getWarnings()) access.warn(warning);
      realm.checkRejections();
      return getInvocationResult(invocation);
    } finally {
      realm.close();
    }
  }

  runPure(functionDefinition: FunctionDefinition, input: Json, access: Access): unknown {
    const invocation = this.#createInvocation(functionDefinition, access);
    const realm = this.openRealm(invocation);
    try {
      realm.startPure(input);
      return getInvocationResult(invocation);
    } finally {
      realm.close();
    }
  }

  #createInvocation(functionDefinition: FunctionDefinition, access: Access): GuestInvocation {
    let linkedFunction = this.#linkedFunctions.get(functionDefinition);
    if (!linkedFunction)
      this.#linkedFunctions.set(
        functionDefinition,
        (linkedFunction = new LinkedFunction(functionDefinition, this.sources)),
      );
    return new GuestInvocation(linkedFunction, access, this.probe);
  }
}

function getInvocationResult({ result, linkedFunction }: GuestInvocation): unknown {
  if (result) return result.value;
  throw new Halt("failed", {
    code: "never-finishes",
    message: "The Function can never finish: it awaits a promise that nothing will settle.",
    fix: "Await only Calls, and promises that your own code resolves.",
    file: linkedFunction.fn.file,
  });
}
