import type { ReactNode } from "react";
import type { DialogProps } from "../feature";
import { Button, Dialog } from "../components";
import { openTab } from "../store";
import { applyOrConfirmMocks } from "./run-commands";

/** `argument` lists the drivers whose mocks are accepted so far, followed by the one to confirm. */
export default function MockDialog({ argument, onClose }: DialogProps): ReactNode {
  const driverNames = argument as readonly string[];
  const driver = driverNames.at(-1)!;
  const createCloseHandler = (callback: () => unknown) => (): void => {
    onClose();
    void callback();
  };
  return (
    <Dialog
      size="small"
      title="Calls were mocked"
      description={`Driver ${driver} was mocked in this preview, so nothing was sent to it. Applying stores the mock results as if they were real.`}
      onClose={onClose}
      footer={
        <>
          <Button onClick={createCloseHandler(() => openTab({ type: "driver", name: driver }))}>
            Open the driver
          </Button>
          <Button
            variant="primary"
            onClick={createCloseHandler(() => applyOrConfirmMocks(driverNames))}
          >
            Apply with the mock
          </Button>
        </>
      }
    />
  );
}
