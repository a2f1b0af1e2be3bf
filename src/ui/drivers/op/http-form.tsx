import { Plus, X } from "lucide-react";
import type { ReactNode } from "react";
import { isList } from "../../../kernel-sim";
import { findUnusedName, renameYamlKey } from "../../../recipes/edits";
import {
  Button,
  Checkbox,
  CommitInput,
  Field,
  IconButton,
  Select,
  TextInput,
} from "../../components";
import { editManifest } from "../../store";
import { ManifestTextField, type ManifestNode } from "../manifest-node";

const HTTP_METHODS = ["GET", "POST", "PUT", "PATCH", "DELETE"];

export function HttpForm({ op }: { op: ManifestNode }): ReactNode {
  const httpNode = op.getChild("http");
  const defaultHttp = {
    method: op.getChild("effect").text === "read" ? "GET" : "POST",
    url: "https://api.example/",
  };
  return (
    <>
      <Checkbox
        label="Send an HTTP request when live"
        checked={httpNode.value !== undefined}
        onChange={(isChecked) => httpNode.set(isChecked ? defaultHttp : undefined)}
      />
      {httpNode.value !== undefined && (
        <>
          <div className="driver-request">
            <Field label="Method">
              <Select
                options={HTTP_METHODS}
                value={httpNode.getChild("method").text}
                onChange={httpNode.getChild("method").set}
              />
            </Field>
            <ManifestTextField
              mono
              required
              label="URL"
              node={httpNode.getChild("url")}
              hint="{name} inserts that input. Other inputs go in the query or in a JSON body."
            />
          </div>
          <HeadersForm node={httpNode.getChild("headers")} />
          {(!["GET", "DELETE"].includes(httpNode.getChild("method").text) ||
            httpNode.getChild("body").text) && (
            <RequestBodyForm http={httpNode} inputs={Object.keys(op.getChild("input").members)} />
          )}
          <ResponseForm
            http={httpNode}
            props={Object.keys(op.getChild("output").getChild("props").members)}
          />
        </>
      )}
    </>
  );
}

function HeadersForm({ node }: { node: ManifestNode }): ReactNode {
  const names = Object.keys(node.members);
  const addHeader = (): void => {
    if (names.includes("Authorization")) node.getChild(findUnusedName("X-Header", names)).set("");
    else node.getChild("Authorization").set("Bearer {secret.TOKEN}");
  };
  return (
    <>
      <h3 className="caption">Headers</h3>
      {names.map((name, index) => (
        <div key={index} className="driver-header">
          <CommitInput
            mono
            aria-label={`Name of header ${index + 1}`}
            value={name}
            onCommit={(newName) =>
              editManifest((text) => renameYamlKey(text, node.getChild(name).path, newName.trim()))
            }
          />
          <TextInput
            mono
            aria-label={`Value of ${name}`}
            value={node.getChild(name).text}
            onChange={node.getChild(name).set}
          />
          <IconButton
            icon={X}
            label={`Remove ${name}`}
            onClick={() => (names.length > 1 ? node.getChild(name) : node).set(undefined)}
          />
        </div>
      ))}
      <div className="row wrap">
        <Button size="small" icon={Plus} onClick={addHeader}>
          Add header
        </Button>
        <span className="muted small">For a key, write {"{secret.NAME}"} and never its value.</span>
      </div>
    </>
  );
}

function RequestBodyForm({
  http,
  inputs,
}: {
  http: ManifestNode;
  inputs: readonly string[];
}): ReactNode {
  const [body, query] = [http.getChild("body"), http.getChild("query")];
  const queryInputs = isList(query.value) ? query.value : [];
  const setInQuery = (name: string, isChecked: boolean): void => {
    const newQueryInputs = inputs.filter((inputName) =>
      inputName === name ? isChecked : queryInputs.includes(inputName),
    );
    query.set(newQueryInputs.length > 0 ? newQueryInputs : undefined);
  };
  if (inputs.length === 0) return null;
  return (
    <>
      <Field label="Body">
        <Select
          options={[
            { value: "", label: "An object of the inputs" },
            ...inputs.map((value) => ({ value, label: `${value} alone` })),
          ]}
          value={body.text}
          onChange={(name) => body.set(name || undefined)}
        />
      </Field>
      {body.value === undefined && (
        <div className="row wrap" role="group" aria-label="In the query instead">
          <span className="muted small">In the query instead:</span>
          {inputs.map((name) => (
            <Checkbox
              key={name}
              label={name}
              checked={queryInputs.includes(name)}
              onChange={(isChecked) => setInQuery(name, isChecked)}
            />
          ))}
        </div>
      )}
    </>
  );
}

function ResponseForm({
  http,
  props,
}: {
  http: ManifestNode;
  props: readonly string[];
}): ReactNode {
  const [headers, body] = [http.getChild("responseHeaders"), http.getChild("responseBody")];
  if (props.length === 0) return null;
  return (
    <details
      className="stack"
      open={headers.value !== undefined || body.value !== undefined || undefined}
    >
      <summary className="caption">Output from response headers</summary>
      <div className="driver-columns">
        {props.map((prop) => (
          <ManifestTextField
            key={prop}
            mono
            label={prop}
            placeholder="Not from a header"
            node={headers.getChild(prop)}
          />
        ))}
        <Field label="Map the response body">
          <Select
            options={[
              { value: "", label: "field by field" },
              ...props.map((value) => ({ value, label: `whole into ${value}` })),
            ]}
            value={body.text}
            onChange={(prop) => body.set(prop || undefined)}
          />
        </Field>
      </div>
    </details>
  );
}
