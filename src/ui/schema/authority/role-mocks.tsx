import { Plus } from "lucide-react";
import type { ReactNode } from "react";
import { isObject, type Type } from "../../../kernel-sim";
import { TemplateField } from "../../canvas/fields";
import type { DeclarationHandle } from "../../declarations/use-declaration";
import { Button, Menu, MenuItem } from "../../components";
import { useRingside } from "../../store";
import { FormSection } from "../form-parts";
import { buildGrantScope } from "./grant-scope";

const JSON_TYPE: Type = { type: "json" };

export function RoleMocks({ rawDeclaration, setValue }: DeclarationHandle): ReactNode {
  const definitions = useRingside((state) => state.definitions);
  if (definitions.ops.size === 0) return null;
  const mocks = isObject(rawDeclaration?.mocks) ? rawDeclaration.mocks : {};
  const unmockedOps = [...definitions.ops.values()].filter((op) => !Object.hasOwn(mocks, op.name));
  return (
    <FormSection
      title="Mocks"
      description="This role's own mocks for driver ops. Its Acts then make no live Call to them."
    >
      {Object.entries(mocks).map(([op, mock]) => (
        <TemplateField
          key={op}
          label={op}
          type={definitions.ops.get(op)?.output ?? JSON_TYPE}
          scope={buildGrantScope(op, definitions)}
          value={mock ?? undefined}
          onChange={(newMock) => setValue(["mocks", op], newMock ?? null)}
          onRemove={() =>
            setValue(Object.keys(mocks).length > 1 ? ["mocks", op] : ["mocks"], undefined)
          }
        />
      ))}
      <Menu
        trigger={
          <Button icon={Plus} disabled={unmockedOps.length === 0}>
            Add a mock
          </Button>
        }
      >
        {unmockedOps.map((op) => (
          <MenuItem
            key={op.name}
            onSelect={() => setValue(["mocks", op.name], op.mock?.value ?? null)}
          >
            {op.name}
          </MenuItem>
        ))}
      </Menu>
    </FormSection>
  );
}
