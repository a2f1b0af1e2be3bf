import type { Access, Engine, FunctionDefinition, Json } from "../../../kernel-sim";
import { InterpreterFallback } from "./interpreter-fallback";
import { AccessLog } from "./access-log";

/**
 * Runs a Function on the JIT while the record is guaranteed to equal the interpreter's. Otherwise
 * the interpreter re-runs the Function, replaying the results logged so far, and its result is
 * used.
 */
export class NativeEngine implements Engine {
  constructor(
    private readonly jit: Engine,
    private readonly interpreter: Engine,
  ) {}

  async run(functionDefinition: FunctionDefinition, input: Json, access: Access): Promise<unknown> {
    const accessLog = new AccessLog(access);
    return this.jit.run(functionDefinition, input, accessLog.access).catch((jitError: unknown) => {
      const fallback = prepareFallback(accessLog, jitError);
      return this.interpreter
        .run(functionDefinition, input, accessLog.access)
        .catch((error: unknown) => {
          throw fallback.annotateLimitError(error, access.limits);
        });
    });
  }

  runPure(functionDefinition: FunctionDefinition, input: Json, access: Access): unknown {
    const accessLog = new AccessLog(access);
    let fallback: InterpreterFallback;
    try {
      return this.jit.runPure(functionDefinition, input, accessLog.access);
    } catch (jitError) {
      fallback = prepareFallback(accessLog, jitError);
    }
    try {
      return this.interpreter.runPure(functionDefinition, input, accessLog.access);
    } catch (error) {
      throw fallback.annotateLimitError(error, access.limits);
    }
  }
}

/**
 * Rewinds `accessLog` for the interpreter. Rethrows `jitError` unless it is an
 * `InterpreterFallback`.
 */
function prepareFallback(accessLog: AccessLog, jitError: unknown): InterpreterFallback {
  if (!(jitError instanceof InterpreterFallback)) throw jitError;
  if (!accessLog.rewind(jitError.elapsedSeconds)) throw jitError.createLogOverflowError();
  return jitError;
}
