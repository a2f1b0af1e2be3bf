import { useState, type ReactNode } from "react";
import { isBaseUrl } from "../../../host";
import { getOwnProperty, formatValueForError } from "../../../kernel-sim";
import { CommitInput, Dialog, Field, Switch, TextInput } from "../../components";
import { useRingside } from "../../store";
import { updateConnection, useConnections } from "./connections";
import { resolveConnection, getDriverTargets } from "./connection-settings";

/** The mock/live switch, and the settings stored only in this tab: secrets and base URL. */
export function ConnectionCard({ driver }: { driver: string }): ReactNode {
  const definitions = useRingside((state) => state.definitions);
  const isUntrusted = useRingside((state) => state.workspace.untrusted);
  const { origins, live, secrets, baseUrl } = resolveConnection(
    definitions,
    driver,
    useConnections((connections) => connections.get(driver)),
  );
  const [isConfirming, setConfirming] = useState(false);
  const [baseUrlError, setBaseUrlError] = useState<string>();
  if (origins.length === 0) {
    return (
      <p className="muted">
        This driver is simulated: it has only mocks. Add an HTTP request to an op to call a real
        service.
      </p>
    );
  }

  const originList = <strong className="mono">{origins.join(", ")}</strong>;
  const setLive = (isLive: boolean): void => {
    updateConnection(driver, { live: isLive });
    setConfirming(false);
  };
  const commitBaseUrl = (text: string): void => {
    const url = text.trim();
    const isValid = url === "" || isBaseUrl(url);
    setBaseUrlError(
      isValid
        ? undefined
        : `${formatValueForError(url)} is not a valid base URL. Write it like http://localhost:8080, with no password or query.`,
    );
    if (isValid) updateConnection(driver, { baseUrl: url || undefined });
  };
  return (
    <section
      className="driver-connection card padded stack"
      aria-label="Connection"
      data-live={live}
    >
      <div className="row wrap">
        <Switch
          label="Live"
          checked={live}
          onChange={(isLive) => (isLive && isUntrusted ? setConfirming(true) : setLive(isLive))}
        />
        <p className="muted grow">
          {live ? (
            <>Calls go to {originList}. Each write needs your approval.</>
          ) : (
            <>Calls are mocked. Live Calls would go to {originList}.</>
          )}
        </p>
      </div>
      <div className="driver-columns">
        <Field label="Base URL" error={baseUrlError} hint="Another origin, such as a test server.">
          <CommitInput
            mono
            placeholder="From each request's URL"
            value={baseUrl ?? ""}
            onCommit={commitBaseUrl}
          />
        </Field>
        {getDriverTargets(definitions, driver).secrets.map((name) => (
          <Field
            key={name}
            label={name}
            aside="secret"
            hint="Stored in this tab, for this host only."
          >
            <TextInput
              type="password"
              value={getOwnProperty(secrets, name) ?? ""}
              onChange={(value) =>
                updateConnection(driver, { secrets: { ...secrets, [name]: value } })
              }
            />
          </Field>
        ))}
      </div>
      {isConfirming && (
        <Dialog
          title={`Allow live Calls from ${driver}?`}
          size="small"
          description={
            <>
              This workspace came from someone else. With live Calls, its code can send the
              workspace's data, and any secret that you type here, to {originList}.
            </>
          }
          onClose={() => setConfirming(false)}
          onSubmit={() => setLive(true)}
          submit={{ label: "Go live" }}
        />
      )}
    </section>
  );
}
