import {
  Ban,
  Check,
  CircleStop,
  CircleX,
  Gauge,
  GitCompareArrows,
  GitMerge,
  ShieldX,
  TriangleAlert,
  type LucideIcon,
} from "lucide-react";
import type { ComponentProps, ReactNode } from "react";
import type { Outcome } from "../../../kernel-sim";

export type Tone = "neutral" | "accent" | "success" | "warning" | "danger" | "call" | "info";

export function Badge(
  props: ComponentProps<"span"> & { tone?: Tone; icon?: LucideIcon },
): ReactNode {
  const { tone = "neutral", icon: Icon, className = "", children, ...rest } = props;
  return (
    <span className={`badge ${className}`} data-tone={tone} {...rest}>
      {Icon && <Icon />}
      {children}
    </span>
  );
}

export const OUTCOME_STYLES: Readonly<Record<Outcome, { tone: Tone; icon: LucideIcon }>> = {
  ok: { tone: "success", icon: Check },
  refused: { tone: "warning", icon: Ban },
  invalid: { tone: "danger", icon: TriangleAlert },
  failed: { tone: "danger", icon: CircleX },
  conflict: { tone: "warning", icon: GitMerge },
  diverged: { tone: "warning", icon: GitCompareArrows },
  denied: { tone: "call", icon: ShieldX },
  limit: { tone: "info", icon: Gauge },
  stopped: { tone: "neutral", icon: CircleStop },
};

export function OutcomeBadge({ outcome }: { outcome: Outcome }): ReactNode {
  return <Badge {...OUTCOME_STYLES[outcome]}>{outcome}</Badge>;
}
