import type { Endpoint } from "comlink";
import wasmUrl from "quickjs-wasi/quickjs.wasm?url";
import { computeSha256 } from "../../kernel-sim";
import { loadWorkspace } from "../../workspace";
import type { Guest } from "../guest";
import { serveRequests } from "../worker/service";

export function serveInBrowser(createGuest: (wasm: WebAssembly.Module) => Guest): void {
  // Avoids `compileStreaming`, which requires a content type that some static hosts do not send.
  const bytes = fetch(wasmUrl).then((response) => response.arrayBuffer());
  const guestPromise = bytes.then((wasm) => WebAssembly.compile(wasm)).then(createGuest);
  serveRequests({ guest: guestPromise, loadWorkspace, hashText: computeSha256 }, self as Endpoint);
}
