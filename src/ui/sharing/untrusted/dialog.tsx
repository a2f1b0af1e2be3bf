import { BookOpen, Play, ShieldCheck } from "lucide-react";
import { Fragment, type ReactNode } from "react";
import { matchesCapabilityPattern } from "../../../kernel-sim";
import type { DialogProps } from "../../feature";
import { getOpenWorkspace } from "../../persistence";
import { Badge, Button, Dialog, Switch } from "../../components";
import { runWithErrorToast, updateSettings, openDialog, setState, useRingside } from "../../store";
import { groupCapabilities } from "./capability-groups";
import { replaySharedAct } from "./replay-shared-act";
import "../sharing.css";

/** A session stays untrusted for its lifetime, so this reloads the page. */
async function trustWorkspace(): Promise<void> {
  await getOpenWorkspace().markTrusted();
  await getOpenWorkspace().flush();
  location.reload();
}

/** Explains an untrusted workspace and its capabilities to a first-time user. */
export default function UntrustedDialog({ onClose }: DialogProps): ReactNode {
  const { name, description } = useRingside((state) => state.definitions);
  const { opening: initialView, storageType } = getOpenWorkspace();
  const createCloseHandler = (callback: () => unknown) => (): void => {
    onClose();
    void callback();
  };
  return (
    <Dialog
      title={`About ${name}`}
      description={description}
      onClose={onClose}
      footer={
        <>
          <Button
            icon={BookOpen}
            onClick={createCloseHandler(() => setState({ screen: "editor" }))}
          >
            Read it
          </Button>
          <Button
            variant="primary"
            icon={Play}
            onClick={createCloseHandler(
              initialView.act ? replaySharedAct : () => setState({ screen: "run" }),
            )}
          >
            {initialView.act ? "Replay their Act" : "Try it"}
          </Button>
        </>
      }
    >
      <p>
        It is business logic with its data, and it runs in a sandbox in this browser.{" "}
        <strong>Preview</strong> shows what it would change.{" "}
        {storageType !== "directory" &&
          "This copy is yours: the sender sees nothing unless you share it."}
      </p>
      {initialView.act !== undefined && (
        <p>
          It includes an <strong>Act</strong>: one recorded run, which you can step through.{" "}
          {typeof initialView.act === "object" &&
            "It has only the data that this run read, so the tables are empty."}
        </p>
      )}
      <CapabilityList />
      {storageType !== "memory" && (
        <section className="stack untrusted-section" aria-label="Trust">
          <h3 className="caption">Trust</h3>
          <p className="muted">
            You can try it without trusting it. Once it is trusted, tables run its code
            automatically, its own limits apply, and you can switch the sandbox off.
          </p>
          <div>
            <Button
              size="small"
              icon={ShieldCheck}
              onClick={() => void runWithErrorToast(trustWorkspace)}
            >
              Trust it
            </Button>
          </div>
        </section>
      )}
    </Dialog>
  );
}

function CapabilityList(): ReactNode {
  const capabilityGroups = groupCapabilities(useRingside((state) => state.definitions));
  const caps = useRingside((state) => state.settings.caps) ?? ["*"];
  const isAllowed = (capability: string): boolean =>
    caps.some((pattern) => matchesCapabilityPattern(pattern, capability));
  return (
    <section className="stack untrusted-section" aria-label="Capabilities">
      <h3 className="caption">Capabilities</h3>
      <dl className="untrusted-capabilities">
        {capabilityGroups.map(({ verb, subjects }) => (
          <Fragment key={verb}>
            <dt>{verb}</dt>
            <dd className="row wrap">
              {subjects.map(({ name, capability }) =>
                isAllowed(capability) ? (
                  <Badge key={name}>{name}</Badge>
                ) : (
                  <Badge key={name} tone="danger">
                    <s>{name}</s>
                    <span className="visually-hidden">is forbidden</span>
                  </Badge>
                ),
              )}
            </dd>
          </Fragment>
        ))}
      </dl>
      <p className="muted">
        {capabilityGroups.length > 0
          ? "Its Actions can do nothing else."
          : "Its Actions declare no capabilities."}{" "}
        Calls are mocked, and reach no server unless you switch a driver to live.
      </p>
      <div className="row wrap">
        <Switch
          label="Read-only"
          checked={caps.every((pattern) => pattern.endsWith(".read"))}
          onChange={(isEnabled) => updateSettings({ caps: [isEnabled ? "*.read" : "*"] })}
        />
        <span className="grow" />
        <Button size="small" onClick={() => openDialog("settings", "Capabilities")}>
          Customize…
        </Button>
      </div>
    </section>
  );
}
