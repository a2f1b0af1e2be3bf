import type { ReactNode } from "react";
import { Button, Dialog } from "../components";
import { useRingside } from "../store";

/** Asks for approval of a live write, and displays the request exactly as it will be sent. */
export function ApprovalDialog(): ReactNode {
  const approval = useRingside((state) => state.approval);
  if (approval === undefined) return null;
  const { request, respond: resolveApproval } = approval;
  const headerLines = [
    `${request.method} ${request.url}`,
    ...request.headers.map((header) => header.join(": ")),
  ];
  return (
    <Dialog
      title={`Send ${request.op} to ${new URL(request.url).host}?`}
      description="This is a live write. It is sent now, and is not undone if you never apply the preview."
      onClose={() => resolveApproval(false)}
      footer={
        <>
          <Button onClick={() => resolveApproval(false)}>Don’t send</Button>
          <Button variant="primary" onClick={() => resolveApproval(true)}>
            Send
          </Button>
        </>
      }
    >
      <pre className="live-request" tabIndex={0}>
        {[headerLines.join("\n"), request.body].join("\n\n").trimEnd()}
      </pre>
    </Dialog>
  );
}
