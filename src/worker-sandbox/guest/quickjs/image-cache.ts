import { createByteCache, getOrInsertComputed, isStackOverflow } from "../../../kernel-sim";
import type { Probe } from "../invocation";
import { wrapModuleCode, type LinkedFunction } from "../code/link";
import { createNestingError, createSyntaxError } from "../../../languages/typescript/transpile";
import { WEB_GLOBALS } from "../runtime/platform";
import type { GuestEntryPoints } from "../runtime/protocol";
import { toExportsExpression, WEB_SCRIPT } from "../scripts";
import { getScriptName } from "../code/stack-trace";
import { JS_UNDEFINED, type JsValue } from "./abi";
import { QuickJsVm, type MemoryImage } from "./vm";
import preludeScript from "./prelude.ts?script";
import { SCRATCH_SIZE, PendingException, ValueMarshaller, type SharedHandles } from "./marshaller";
import { assertArrayLayout } from "./verify-layout";

/** A memory image in which one Function is compiled but not yet evaluated. */
export interface FunctionImage extends MemoryImage {
  readonly entryPoints: Readonly<Record<keyof GuestEntryPoints, JsValue>>;
}

const IMAGE_CACHE_BYTES = 64 * 2 ** 20;
const MAX_IDLE_VMS = 32;
const WEB_GLOBAL_PATTERN = new RegExp(`\\b(${WEB_GLOBALS.join("|")})\\b`);

/**
 * Creates and caches the memory images that invocations start from, and pools the VMs that run
 * them.
 */
export class ImageCache {
  readonly handles: SharedHandles;
  readonly #wasm: WebAssembly.Module;
  readonly #idleVms: QuickJsVm[] = [];
  readonly #functionImages = createByteCache<LinkedFunction, FunctionImage>(
    IMAGE_CACHE_BYTES,
    ({ bytes }) => bytes.length,
  );
  readonly #hostFunction: JsValue;
  readonly #bootFunction: JsValue;
  readonly #baseImage: MemoryImage;
  #webImage: MemoryImage | undefined;

  constructor(wasm: WebAssembly.Module) {
    this.#wasm = wasm;
    const vm = new QuickJsVm(wasm);
    const { abi } = vm;
    vm.initialize();
    const [context, scratchPointer] = [abi.qjs_get_context_ptr(), abi.malloc(SCRATCH_SIZE)];
    const bootstrapHandles = {
      context,
      scratch: scratchPointer,
      objectPrototype: JS_UNDEFINED,
      classNameGetter: JS_UNDEFINED,
    };
    const marshaller = new ValueMarshaller(vm, bootstrapHandles);
    const preludeExports = marshaller.evaluateScript(toExportsExpression(preludeScript), "runtime");
    const objectPrototype = marshaller.evaluateScript("Object.prototype", "runtime");
    this.handles = {
      context,
      scratch: scratchPointer,
      objectPrototype,
      classNameGetter: marshaller.getProperty(preludeExports, "getClassName"),
    };
    this.#hostFunction = vm.unboxValue(abi.qjs_new_host_function(scratchPointer, 0, 0));
    this.#bootFunction = marshaller.getProperty(preludeExports, "bootFunction");
    marshaller.callFunction(
      marshaller.getProperty(preludeExports, "prepareGlobals"),
      this.#hostFunction,
    );
    this.#baseImage = vm.captureImage();
    // After the capture, so that the sample arrays are in no image.
    assertArrayLayout(vm, marshaller);
    this.releaseVm(vm);
  }

  /** Returns a VM restored to `image`. Default: the base image, which has no Function. */
  acquireVm(image: MemoryImage = this.#baseImage): QuickJsVm {
    const vm = this.#idleVms.pop() ?? new QuickJsVm(this.#wasm);
    vm.restoreImage(image);
    return vm;
  }

  releaseVm(vm: QuickJsVm): void {
    vm.callbacks = undefined;
    if (!vm.hasGrown && this.#idleVms.length < MAX_IDLE_VMS) this.#idleVms.push(vm);
  }

  getFunctionImage(linkedFunction: LinkedFunction, probe: Probe | undefined): FunctionImage {
    const compileImage = (): FunctionImage => this.#compileImage(linkedFunction, probe);
    // A shell block runs only once, so its image is not cached.
    if (linkedFunction.fn.source !== undefined) return compileImage();
    return getOrInsertComputed(this.#functionImages, linkedFunction, compileImage);
  }

  #compileImage(linkedFunction: LinkedFunction, probe: Probe | undefined): FunctionImage {
    const moduleCodes =
      probe?.rewrite(linkedFunction) ?? linkedFunction.modules.map(({ code }) => code);
    const needsWeb = moduleCodes.some((code) => WEB_GLOBAL_PATTERN.test(code));
    const vm = this.acquireVm(
      needsWeb ? (this.#webImage ??= this.#createWebImage()) : this.#baseImage,
    );
    const marshaller = new ValueMarshaller(vm, this.handles);
    try {
      const moduleBodies = moduleCodes.map((code, index) =>
        marshaller.evaluateScript(wrapModuleCode(code, probe?.hostName), getScriptName(index)),
      );
      const manifest = marshaller.createValue({ ...linkedFunction.manifest });
      const entryPointsObject = marshaller.callFunction(
        this.#bootFunction,
        this.#hostFunction,
        manifest,
        ...moduleBodies,
      );
      marshaller.release(manifest);
      const getEntryPoint = (name: keyof GuestEntryPoints): JsValue =>
        marshaller.getProperty(entryPointsObject, name);
      const [start, startPure] = [getEntryPoint("start"), getEntryPoint("startPure")];
      const entryPoints = {
        start,
        startPure,
        settle: getEntryPoint("settle"),
        hide: getEntryPoint("hide"),
        fail: getEntryPoint("fail"),
      };
      return { ...vm.captureImage(), entryPoints };
    } catch (error) {
      throw this.#translateCompileError(error, vm, marshaller, linkedFunction);
    } finally {
      this.releaseVm(vm);
    }
  }

  #translateCompileError(
    error: unknown,
    vm: QuickJsVm,
    marshaller: ValueMarshaller,
    linkedFunction: LinkedFunction,
  ): unknown {
    if (error instanceof WebAssembly.RuntimeError || isStackOverflow(error)) {
      return createNestingError(linkedFunction.fn.file);
    }
    if (!(error instanceof PendingException)) return error;
    const exception = vm.abi.JS_GetException(this.handles.context);
    const location = linkedFunction.findStackLocation(
      marshaller.readString(marshaller.getProperty(exception, "stack")),
    );
    return createSyntaxError(marshaller.readString(exception), location);
  }

  #createWebImage(): MemoryImage {
    const vm = this.acquireVm();
    const marshaller = new ValueMarshaller(vm, this.handles);
    const evaluateWebScript = (): JsValue => marshaller.evaluateScript(WEB_SCRIPT, "runtime");
    vm.callbacks = {
      handleHostCall: evaluateWebScript,
      pollInterrupt() {},
      trackRejection() {},
      getTimeMs: () => 0,
    };
    marshaller.evaluateScript(WEB_GLOBALS[0], "runtime");
    const image = vm.captureImage();
    this.releaseVm(vm);
    return image;
  }
}
