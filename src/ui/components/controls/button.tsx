import type { LucideIcon } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";
import { Tooltip } from "../overlays/tooltip";
import { Shortcut } from "./shortcut";

export interface ButtonProps extends ComponentProps<"button"> {
  readonly variant?: "default" | "primary" | "success" | "danger" | "ghost";
  readonly size?: "small";
  readonly icon?: LucideIcon;
  /** Displayed as a hint only; a `FeatureCommand` binds the keys. */
  readonly shortcut?: string;
}

export function Button(props: ButtonProps): ReactNode {
  const {
    variant = "default",
    size,
    icon: Icon,
    shortcut,
    className = "",
    children,
    ...rest
  } = props;
  return (
    <button
      type="button"
      className={`button ${className}`}
      data-variant={variant}
      data-size={size}
      {...rest}
    >
      {Icon && <Icon />}
      {children}
      {shortcut && <Shortcut keys={shortcut} decorative />}
    </button>
  );
}

/** A square button whose `label` is its accessible name and its tooltip. */
export function IconButton(props: ButtonProps & { icon: LucideIcon; label: string }): ReactNode {
  const { label, shortcut, ...rest } = props;
  return (
    <Tooltip text={label} shortcut={shortcut}>
      <Button variant="ghost" aria-label={label} data-square {...rest} />
    </Tooltip>
  );
}
