import type { Engine } from "../../../kernel-sim";
import type { GuestSources } from "../code/link";
import { RealmEngine, type Guest } from "../engine";
import type { Probe } from "../invocation";
import { ImageCache } from "./image-cache";
import { QuickJsRealm } from "./realm";

export class InterpreterGuest implements Guest {
  #imageCache: ImageCache | undefined;

  /** `wasm` is `quickjs-wasi/quickjs.wasm`, compiled. */
  constructor(private readonly wasm: WebAssembly.Module) {}

  getImageCache(): ImageCache {
    return (this.#imageCache ??= new ImageCache(this.wasm));
  }

  warmUp(): void {
    this.getImageCache();
  }

  createEngine(sources: GuestSources, probe?: Probe): Engine {
    return new RealmEngine(
      (invocation) => new QuickJsRealm(this.getImageCache(), invocation),
      sources,
      probe,
    );
  }
}

export const createGuest = (wasm: WebAssembly.Module): Guest => new InterpreterGuest(wasm);
