import { ChevronsUpDown } from "lucide-react";
import { Switch as RadixSwitch, ToggleGroup } from "radix-ui";
import type { ComponentProps, ReactNode } from "react";
import { useFieldControl } from "./field";

export interface SelectOption<T extends string = string> {
  readonly value: T;
  /** Default: `value`. */
  readonly label?: string;
}

interface ChoiceProps<T extends string> {
  readonly value: T;
  readonly options: readonly (T | SelectOption<T>)[];
  readonly onChange: (value: T) => void;
}

function normalizeOption<T extends string>(option: T | SelectOption<T>): Required<SelectOption<T>> {
  if (typeof option === "string") return { value: option, label: option };
  return { value: option.value, label: option.label ?? option.value };
}

/** A native `<select>`. Outside a `Field`, pass an `aria-label`. */
export function Select<T extends string>(
  props: ChoiceProps<T> &
    Omit<ComponentProps<"select">, keyof ChoiceProps<T>> & { placeholder?: string },
): ReactNode {
  const { value, options, onChange, placeholder, className = "", ...rest } = props;
  const normalizedOptions = options.map(normalizeOption);
  return (
    <span className={`select ${className}`}>
      <select
        className="control"
        value={value}
        onChange={(event) => onChange(event.target.value as T)}
        {...useFieldControl()}
        {...rest}
      >
        {!normalizedOptions.some((option) => option.value === value) && (
          <option value={value} disabled hidden>
            {value || placeholder}
          </option>
        )}
        {normalizedOptions.map((option) => (
          <option key={option.value} value={option.value}>
            {option.label}
          </option>
        ))}
      </select>
      <ChevronsUpDown />
    </span>
  );
}

/** A row of two to four mutually exclusive options. */
export function SegmentedControl<T extends string>(
  props: ChoiceProps<T> & { label: string },
): ReactNode {
  const { value, options, onChange, label } = props;
  return (
    <ToggleGroup.Root
      type="single"
      className="segmented"
      aria-label={label}
      value={value}
      onValueChange={(newValue) => newValue && onChange(newValue as T)}
    >
      {options.map(normalizeOption).map((option) => (
        <ToggleGroup.Item key={option.value} value={option.value}>
          {option.label}
        </ToggleGroup.Item>
      ))}
    </ToggleGroup.Root>
  );
}

interface ToggleProps {
  readonly label: ReactNode;
  readonly checked: boolean;
  readonly onChange: (isChecked: boolean) => void;
  readonly disabled?: boolean;
}

export function Checkbox({ label, onChange, ...rest }: ToggleProps): ReactNode {
  return (
    <label className="toggle">
      <input type="checkbox" onChange={(event) => onChange(event.target.checked)} {...rest} />
      {label}
    </label>
  );
}

/** For a setting that takes effect immediately. */
export function Switch({ label, onChange, ...rest }: ToggleProps): ReactNode {
  return (
    <label className="toggle">
      <RadixSwitch.Root className="switch" onCheckedChange={onChange} {...rest}>
        <RadixSwitch.Thumb className="switch-thumb" />
      </RadixSwitch.Root>
      {label}
    </label>
  );
}
