import * as helpers from "../../kernel-sim/expression/helpers";
import { RealmEngine, type Guest } from "../guest/engine";
import { QuickJsIntrinsics } from "../guest/quickjs/intrinsics";
import { InterpreterGuest } from "../guest/quickjs/interpreter";
import { NativeEngine } from "./fallback/engine";
import { lockDownBuiltins } from "./lockdown";
import { NativeRealm } from "./realm";
import { RealmScheduler, type EventLoop } from "./realm-scheduler";

/**
 * Creates the native guest. This freezes the built-ins of the whole worker, so it needs a dedicated
 * worker.
 */
export function initializeNativeGuest(wasm: WebAssembly.Module, eventLoop: EventLoop): Guest {
  const interpreter = new InterpreterGuest(wasm);
  const intrinsics = new QuickJsIntrinsics(wasm, () => interpreter.getImageCache());
  lockDownBuiltins(intrinsics);
  harden([intrinsics.math, Float32Array, Float64Array, Object.values(helpers)]);
  const scheduler = new RealmScheduler(eventLoop);
  return {
    warmUp() {},
    createEngine(sources, probe) {
      const interpreterEngine = interpreter.createEngine(sources, probe);
      if (probe) return interpreterEngine;
      const jitEngine = new RealmEngine(
        (invocation) => new NativeRealm(invocation, intrinsics, scheduler),
        sources,
      );
      return new NativeEngine(jitEngine, interpreterEngine);
    },
  };
}
