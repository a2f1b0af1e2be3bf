import { CircleCheck } from "lucide-react";
import type { ReactNode } from "react";
import type { Feature } from "../feature";
import { EmptyState, ProblemList } from "../components";
import { useRingside } from "../store";

function ProblemsPane(): ReactNode {
  const problems = useRingside((state) => state.problems);
  const warnings = useRingside((state) => state.pendingDeployment?.warnings) ?? [];
  if (problems.length + warnings.length === 0) {
    return (
      <EmptyState icon={CircleCheck} title="No problems">
        Code, declarations and data are checked as you type. Problems are listed here, with fixes.
      </EmptyState>
    );
  }
  return (
    <div className="scroll padded stack" tabIndex={0}>
      {problems.length > 0 && <ProblemList problems={problems} />}
      {warnings.length > 0 && (
        <section className="stack" aria-label="Warnings">
          <h3 className="caption">Warnings</h3>
          <ProblemList problems={warnings} tone="warning" />
        </section>
      )}
    </div>
  );
}

export default {
  panes: [
    {
      label: "Problems",
      order: 30,
      component: ProblemsPane,
      count: ({ problems, pendingDeployment }) =>
        problems.length + (pendingDeployment?.warnings.length ?? 0),
    },
  ],
} satisfies Feature;
