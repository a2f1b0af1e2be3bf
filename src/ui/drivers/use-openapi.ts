import { wrap } from "comlink";
import { useEffect, useMemo, useState } from "react";
import type { Problem, Result } from "../../kernel-sim";
import { MANIFEST_FILE } from "../../workspace";
import type { ImportedDriver } from "../../workspace/openapi";
import { runWithErrorToast, useRingside } from "../store";
import type { importOpenApiDriver } from "./openapi.worker";

const DEBOUNCE_MS = 250;

export interface OpenApiImport {
  /** The last result, retained while the next import is in progress. */
  readonly driver?: ImportedDriver;
  readonly problems: readonly Problem[];
  readonly isCurrent: boolean;
}

/**
 * Imports `openApiFile` after `DEBOUNCE_MS`, in a worker that is terminated when an argument
 * changes: a large document takes seconds.
 */
export function useOpenApi(
  openApiFile: File | undefined,
  name: string,
  serverUrl: string,
): OpenApiImport {
  const manifest = useRingside((state) => state.files.get(MANIFEST_FILE) ?? "");
  const request = useMemo(
    () => ({
      manifest,
      document: openApiFile,
      options: { name: name || undefined, server: serverUrl || undefined },
    }),
    [manifest, openApiFile, name, serverUrl],
  );
  const [response, setResponse] = useState<{
    request: typeof request;
    result: Result<ImportedDriver>;
  }>();

  useEffect(() => {
    let worker: Worker | undefined;
    const runImport = async (): Promise<void> => {
      if (request.document === undefined) return;
      worker = new Worker(new URL("./openapi.worker.ts", import.meta.url), { type: "module" });
      const importInWorker = wrap<typeof importOpenApiDriver>(worker);
      const result = await importInWorker(request.manifest, request.document, request.options);
      setResponse({ request, result });
    };
    const debounceTimer = setTimeout(() => void runWithErrorToast(runImport), DEBOUNCE_MS);
    return () => {
      clearTimeout(debounceTimer);
      worker?.terminate();
    };
  }, [request]);

  if (response === undefined || response.request.document !== openApiFile)
    return { problems: [], isCurrent: false };
  const { result } = response;
  const isCurrent = response.request === request;
  return result.outcome === "ok"
    ? { driver: result.value, problems: [], isCurrent }
    : { problems: result.errors, isCurrent };
}
