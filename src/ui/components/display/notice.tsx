import { Info, TriangleAlert, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "../controls/button";
import type { Tone } from "./badge";

interface EmptyStateProps {
  readonly icon: LucideIcon;
  readonly title: string;
  /** A description of the content that would appear here. */
  readonly children?: ReactNode;
  /** A button for the first step. */
  readonly action?: ReactNode;
}

export function EmptyState({ icon: Icon, title, children, action }: EmptyStateProps): ReactNode {
  return (
    <div className="empty-state">
      <Icon />
      <strong>{title}</strong>
      {children && <p className="muted">{children}</p>}
      {action && <div className="row wrap">{action}</div>}
    </div>
  );
}

interface BannerProps {
  readonly tone?: Tone;
  readonly icon?: LucideIcon;
  readonly actions?: ReactNode;
  readonly children: ReactNode;
}

/** A one-line notice. It is full width, or a rounded box inside a `.stack`. */
export function Banner({ tone = "accent", icon, actions, children }: BannerProps): ReactNode {
  const Icon = icon ?? (tone === "warning" || tone === "danger" ? TriangleAlert : Info);
  return (
    <div className="banner" data-tone={tone} role={tone === "danger" ? "alert" : "status"}>
      <Icon />
      <div className="banner-text">{children}</div>
      {actions && <div className="row wrap">{actions}</div>}
    </div>
  );
}

interface ProgressProps {
  readonly label: string;
  /** From 0 to 1. Default: indeterminate. */
  readonly value?: number;
  readonly onCancel?: () => void;
}

/** Render it as soon as the operation starts: it is invisible for the first 400 ms. */
export function Progress({ label, value, onCancel }: ProgressProps): ReactNode {
  return (
    <div className="progress">
      <progress aria-label={label} value={value} />
      <span className="muted">{label}</span>
      {onCancel && (
        <Button size="small" onClick={onCancel}>
          Cancel
        </Button>
      )}
    </div>
  );
}
