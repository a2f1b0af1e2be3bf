import { useMemo, type ReactNode } from "react";
import { ACT_NAMES, type Op, type ExpressionScope, type Type } from "../../../kernel-sim";
import { TemplateField } from "../../canvas/fields";
import { Checkbox } from "../../components";
import { useRingside } from "../../store";
import type { ManifestNode } from "../manifest-node";

const MOCK_ERROR_TYPE: Type = {
  type: "props",
  props: new Map<string, Type>([
    ["when", { type: "boolean", optional: true, description: "If empty, the mock always fails." }],
    ["status", { type: "integer" }],
    ["message", { type: "string" }],
  ]),
};

export function MockForm({
  op,
  definition: { input, output },
}: {
  op: ManifestNode;
  definition: Op;
}): ReactNode {
  const kinds = useRingside((state) => state.definitions.kinds);
  const scope = useMemo<ExpressionScope>(
    () => ({ kinds, names: new Map([["input", { type: "props", props: input }], ...ACT_NAMES]) }),
    [kinds, input],
  );
  const [mockNode, mockErrorNode] = [op.getChild("mock"), op.getChild("mockError")];
  return (
    <>
      {output ? (
        <TemplateField
          label="Output"
          type={output}
          scope={scope}
          value={mockNode.value}
          onChange={mockNode.set}
        />
      ) : (
        <p className="muted">This op has no output, so its mock returns no value.</p>
      )}
      <Checkbox
        label="Simulate a failure"
        checked={mockErrorNode.value !== undefined}
        onChange={(isChecked) =>
          mockErrorNode.set(isChecked ? { status: 503, message: "Try again later" } : undefined)
        }
      />
      {mockErrorNode.value !== undefined && (
        <TemplateField
          label="Failure"
          type={MOCK_ERROR_TYPE}
          scope={scope}
          value={mockErrorNode.value}
          onChange={mockErrorNode.set}
        />
      )}
    </>
  );
}
