import { Plus, Trash2 } from "lucide-react";
import { type ReactNode } from "react";
import { isList, type Json, type Kind } from "../../../kernel-sim";
import { Button, IconButton, Menu, MenuItem } from "../../components";
import { Chip, toStringList, omitIfEmpty } from "../form-parts";

interface UniqueRulesProps {
  readonly kind: Kind;
  readonly value: Json | undefined;
  readonly onChange: (newRules: Json | undefined) => void;
}

export function UniqueRules({ kind, value, onChange }: UniqueRulesProps): ReactNode {
  const rules = isList(value) ? value : [];
  const setRule = (index: number, props: readonly string[]): void =>
    onChange(omitIfEmpty(rules.toSpliced(index, 1, ...(props.length > 1 ? [props] : props))));
  const renderPropMenuItems = (index: number, props: readonly string[]): ReactNode =>
    [...kind.props.keys()]
      .filter((prop) => !props.includes(prop))
      .map((prop) => (
        <MenuItem key={prop} onSelect={() => setRule(index, [...props, prop])}>
          {prop}
        </MenuItem>
      ));
  return (
    <>
      {rules.map(toStringList).map((props, index) => (
        <div
          key={index}
          className="row wrap card schema-rule"
          role="group"
          aria-label={`Unique rule ${index + 1}`}
        >
          {props.map((prop) => (
            <Chip
              key={prop}
              name={prop}
              onRemove={() =>
                setRule(
                  index,
                  props.filter((otherProp) => otherProp !== prop),
                )
              }
            />
          ))}
          <Menu
            trigger={
              <Button size="small" variant="ghost" icon={Plus}>
                Together with
              </Button>
            }
          >
            {renderPropMenuItems(index, props)}
          </Menu>
          <span className="grow" />
          <IconButton
            size="small"
            icon={Trash2}
            label="Remove this rule"
            onClick={() => setRule(index, [])}
          />
        </div>
      ))}
      <Menu
        trigger={
          <Button icon={Plus} disabled={kind.props.size === 0}>
            Make a prop unique
          </Button>
        }
      >
        {renderPropMenuItems(rules.length, [])}
      </Menu>
    </>
  );
}
