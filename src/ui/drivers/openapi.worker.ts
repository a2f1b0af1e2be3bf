import { expose } from "comlink";
import { captureResult, type Result } from "../../kernel-sim";
import { decodeText } from "../../workspace";
import { importOpenApi, type ImportedDriver, type OpenApiOptions } from "../../workspace/openapi";

export function importOpenApiDriver(
  manifest: string,
  openApiFile: File,
  options: OpenApiOptions,
): Promise<Result<ImportedDriver>> {
  return captureResult(async () => {
    const text = decodeText(openApiFile.name, new Uint8Array(await openApiFile.arrayBuffer()));
    return importOpenApi(manifest, openApiFile.name, text, options);
  });
}

expose(importOpenApiDriver);
