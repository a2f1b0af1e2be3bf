import { createContext, use, useId, type ComponentProps, type ReactNode } from "react";

interface ControlAttributes {
  readonly id?: string;
  readonly "aria-invalid"?: boolean;
  readonly "aria-describedby"?: string;
}

const FieldContext = createContext<ControlAttributes>({});

/** Returns the attributes that associate a custom control with its enclosing `Field`. */
export function useFieldControl(): ControlAttributes {
  return use(FieldContext);
}

interface FieldProps {
  readonly label: string;
  /** Short text at the end of the label row, such as a type. */
  readonly aside?: ReactNode;
  readonly hint?: ReactNode;
  readonly error?: string;
  /** One control. */
  readonly children: ReactNode;
}

export function Field({ label, aside, hint, error, children }: FieldProps): ReactNode {
  const id = useId();
  const helperText = error ?? hint;
  const controlAttributes = {
    id,
    "aria-invalid": error !== undefined,
    "aria-describedby": helperText ? `${id}-note` : undefined,
  };
  return (
    <div className="field">
      <div className="field-head">
        <label htmlFor={id}>{label}</label>
        {aside && <span className="field-aside truncate">{aside}</span>}
      </div>
      <FieldContext value={controlAttributes}>{children}</FieldContext>
      {helperText && (
        <p id={`${id}-note`} className="field-note" data-error={error !== undefined}>
          {helperText}
        </p>
      )}
    </div>
  );
}

type TextControlProps<Tag extends "input" | "textarea"> = Omit<ComponentProps<Tag>, "onChange"> & {
  readonly onChange?: (text: string) => void;
  readonly mono?: boolean;
};

export function TextInput({
  onChange,
  mono,
  className = "",
  ...rest
}: TextControlProps<"input">): ReactNode {
  return (
    <input
      className={`control ${mono ? "mono" : ""} ${className}`}
      autoComplete="off"
      autoCapitalize="off"
      spellCheck={false}
      onChange={(event) => onChange?.(event.target.value)}
      {...useFieldControl()}
      {...rest}
    />
  );
}

export function TextArea({
  onChange,
  mono,
  className = "",
  ...rest
}: TextControlProps<"textarea">): ReactNode {
  return (
    <textarea
      className={`control ${mono ? "mono" : ""} ${className}`}
      spellCheck={false}
      onChange={(event) => onChange?.(event.target.value)}
      {...useFieldControl()}
      {...rest}
    />
  );
}
