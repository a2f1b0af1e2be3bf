import { useState, type ReactNode } from "react";
import { DEFAULT_LIMITS, LIMIT_UNITS, type LimitName } from "../../kernel-sim";
import { Field, TextInput } from "../components";
import { updateSettings, getState, useRingside } from "../store";

export function LimitSettings(): ReactNode {
  return (
    <>
      <p className="muted">An Act that reaches a limit ends there, and changes nothing.</p>
      <div className="settings-limits">
        {(Object.keys(DEFAULT_LIMITS) as LimitName[]).map((name) => (
          <LimitField key={name} name={name} />
        ))}
      </div>
    </>
  );
}

function LimitField({ name }: { name: LimitName }): ReactNode {
  const manifestLimit = useRingside((state) =>
    state.workspace.untrusted ? undefined : state.definitions.limits[name],
  );
  const [text, setText] = useState(() => String(getState().settings.limits?.[name] ?? ""));
  const handleChange = (inputText: string): void => {
    setText(inputText);
    const { [name]: _previousLimit, ...otherLimits } = getState().settings.limits ?? {};
    const limit = parseLimit(inputText);
    updateSettings({ limits: limit ? { ...otherLimits, [name]: limit } : otherLimits });
  };
  const error =
    text.trim() !== "" && !parseLimit(text)
      ? "Enter a number above 0, like 1000 or 2.5."
      : undefined;
  return (
    <Field label={name} hint={LIMIT_UNITS[name]} error={error}>
      <TextInput
        inputMode="decimal"
        placeholder={(manifestLimit ?? DEFAULT_LIMITS[name]).toLocaleString("en")}
        value={text}
        onChange={handleChange}
      />
    </Field>
  );
}

function parseLimit(text: string): number | undefined {
  const limit = Number(text.replace(/[,_](?=\d{3})/g, ""));
  return limit > 0 && Number.isFinite(limit) ? limit : undefined;
}
