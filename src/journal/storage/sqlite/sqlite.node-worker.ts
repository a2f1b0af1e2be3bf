import { parentPort } from "node:worker_threads";
import { SqliteFileError } from "./errors";
import { executeRequest } from "./execute-request";
import type { RequestMessage, ResponseMessage } from "./worker-client";

const sendResponse = (response: ResponseMessage): void => parentPort!.postMessage(response);

parentPort!.on("message", ({ id, request }: RequestMessage) => {
  executeRequest(request).then(
    (result) => sendResponse({ id, result }),
    (error: Error) => {
      const fix = error instanceof SqliteFileError ? error.fix : undefined;
      sendResponse({ id, error: { message: error.message, fix } });
    },
  );
});
