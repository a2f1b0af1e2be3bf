import { ChevronRight, Trash2 } from "lucide-react";
import { useMemo, useState, type ReactNode } from "react";
import { isObject, type Json, type JsonObject, type Type } from "../../../kernel-sim";
import { ExpressionField, TemplateField } from "../../canvas/fields";
import { toDisplayText } from "../../declarations/use-declaration";
import { Checkbox, IconButton } from "../../components";
import { useRingside } from "../../store";
import { toStringList } from "../form-parts";
import { mixesSelfWithBeforeOrAfter, buildGrantScope } from "./grant-scope";

const BOOLEAN_TYPE: Type = { type: "boolean" };
const STRING_TYPE: Type = { type: "string" };
const MIXED_SCOPE_MESSAGE =
  "self cannot be combined with before or after. Replace self with before or after.";

interface GrantCardProps {
  /** A capability or pattern, or an object with `allow` and its conditions. */
  readonly value: Json;
  readonly onChange: (newGrant: Json | undefined) => void;
}

export function GrantCard({ value, onChange }: GrantCardProps): ReactNode {
  const definitions = useRingside((state) => state.definitions);
  const [isOpen, setOpen] = useState(false);
  const grant = isObject(value) ? value : { allow: value };
  const capabilityPattern = toDisplayText(grant.allow);
  const scope = useMemo(
    () => buildGrantScope(capabilityPattern, definitions),
    [capabilityPattern, definitions],
  );
  const setGrantField = (key: string, newValue: Json | undefined): void => {
    const entries = Object.entries({ ...grant, [key]: newValue }).filter(
      ([, fieldValue]) => fieldValue !== undefined,
    );
    onChange(
      entries.length === 1 ? capabilityPattern : (Object.fromEntries(entries) as JsonObject),
    );
  };

  const [kindName = "", verb] = capabilityPattern.split(".");
  const kind = verb === "read" || verb === "update" ? definitions.kinds.get(kindName) : undefined;
  const selectableProps = kind
    ? [...kind.props.keys(), ...(verb === "read" ? kind.derived.keys() : [])]
    : [];
  const props = grant.props === undefined ? undefined : toStringList(grant.props);
  const summary = [
    props && `for ${props.join(", ") || "the id only"}`,
    grant.where !== undefined && `where ${toDisplayText(grant.where)}`,
  ];
  return (
    <div role="group" aria-label={`Grant ${capabilityPattern}`}>
      <div className="row schema-grant">
        <button
          type="button"
          className="fields-toggle grow"
          aria-expanded={isOpen}
          onClick={() => setOpen(!isOpen)}
        >
          <ChevronRight />
          <span className="mono">{capabilityPattern}</span>
          <span className="muted small truncate">
            {summary.filter(Boolean).join(", ") || "always"}
          </span>
        </button>
        <IconButton
          size="small"
          icon={Trash2}
          label="Remove this grant"
          onClick={() => onChange(undefined)}
        />
      </div>
      {isOpen && (
        <div className="stack schema-grant-form">
          <ExpressionField
            label="Only where"
            placeholder="Always"
            hint={
              verb === "update"
                ? "With self, the condition must be true both before and after the update. Or use before and after."
                : undefined
            }
            error={
              mixesSelfWithBeforeOrAfter(toDisplayText(grant.where), scope)
                ? MIXED_SCOPE_MESSAGE
                : undefined
            }
            scope={scope}
            expected={BOOLEAN_TYPE}
            value={toDisplayText(grant.where)}
            onChange={(text) => setGrantField("where", text || undefined)}
          />
          {kind && (
            <Checkbox
              label="Only some props"
              checked={props !== undefined}
              onChange={(isChecked) => setGrantField("props", isChecked ? [] : undefined)}
            />
          )}
          {props && (
            <div className="row wrap template-group">
              {selectableProps.map((prop) => (
                <Checkbox
                  key={prop}
                  label={prop}
                  checked={props.includes(prop)}
                  onChange={(isChecked) =>
                    setGrantField(
                      "props",
                      isChecked
                        ? [...props, prop]
                        : props.filter((otherProp) => otherProp !== prop),
                    )
                  }
                />
              ))}
            </div>
          )}
          <TemplateField
            label="Otherwise deny with"
            type={STRING_TYPE}
            scope={scope}
            value={grant.else}
            onChange={(newValue) => setGrantField("else", newValue)}
          />
        </div>
      )}
    </div>
  );
}
