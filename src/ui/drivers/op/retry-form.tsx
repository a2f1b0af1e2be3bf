import type { ReactNode } from "react";
import { isList } from "../../../kernel-sim";
import { Checkbox, CommitInput, Field } from "../../components";
import { ManifestTextField, ManifestValueField, type ManifestNode } from "../manifest-node";

const DEFAULT_RETRY = { on: [429, 503], times: 3, delay: 1 };

export function RetryForm({ op }: { op: ManifestNode }): ReactNode {
  const retryNode = op.getChild("retry");
  const statusesNode = retryNode.getChild("on");
  return (
    <>
      <Checkbox
        label="Retry a failed live Call"
        checked={retryNode.value !== undefined}
        onChange={(isChecked) => retryNode.set(isChecked ? DEFAULT_RETRY : undefined)}
      />
      {retryNode.value !== undefined && (
        <div className="driver-columns">
          <Field label="On these statuses" hint="0 means no response.">
            <CommitInput
              mono
              value={(isList(statusesNode.value) ? statusesNode.value : DEFAULT_RETRY.on)
                .map(Number)
                .join(", ")}
              onCommit={(text) => statusesNode.set(text.match(/\d+/g)?.map(Number))}
            />
          </Field>
          <ManifestValueField
            label="Retry count"
            node={retryNode.getChild("times")}
            type={{ type: "integer", default: DEFAULT_RETRY.times }}
          />
          <ManifestValueField
            label="Delay (seconds)"
            node={retryNode.getChild("delay")}
            type={{ type: "number", default: DEFAULT_RETRY.delay }}
            hint="Retry-After overrides it."
          />
        </div>
      )}
      <div className="driver-columns">
        <ManifestValueField
          label="Max concurrent Calls"
          node={op.getChild("concurrency")}
          type={{ type: "integer", optional: true }}
        />
        <ManifestTextField
          mono
          label="Idempotency key"
          node={op.getChild("idempotencyKey")}
          placeholder="Unique per Call"
          hint="Text with {input} placeholders."
        />
      </div>
    </>
  );
}
