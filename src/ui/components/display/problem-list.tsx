import { CircleAlert, TriangleAlert, Wrench } from "lucide-react";
import type { ReactNode } from "react";
import type { SourceLocation, Problem } from "../../../kernel-sim";
import {
  runWithErrorToast,
  findQuickFix,
  getPageFix,
  revealLocation,
  useRingside,
} from "../../store";
import { Button } from "../controls/button";
import type { Tone } from "./badge";
import { PagedList } from "./paged-list";

interface ProblemListProps {
  readonly problems: readonly Problem[];
  /** Default: `"danger"`. */
  readonly tone?: Tone;
  /**
   * For problems in text that is not in the workspace yet: each location is plain text, with the
   * name that this returns for its file. Default: a link.
   */
  readonly getFileLabel?: (path: string) => string;
}

/** Lists problems with their fixes, each with a link to its line or step. */
export function ProblemList({
  problems,
  tone = "danger",
  getFileLabel,
}: ProblemListProps): ReactNode {
  return (
    <ul className="problems" data-tone={tone}>
      <PagedList items={problems} initialCount={50}>
        {(problem) => <ProblemItem problem={problem} tone={tone} getFileLabel={getFileLabel} />}
      </PagedList>
    </ul>
  );
}

function ProblemItem({
  problem,
  tone,
  getFileLabel,
}: Omit<ProblemListProps, "problems"> & { problem: Problem }): ReactNode {
  const definitions = useRingside((state) => state.definitions);
  const fix = getPageFix(problem);
  const quickFix = findQuickFix(problem, definitions);
  const Icon = tone === "warning" ? TriangleAlert : CircleAlert;
  return (
    <div className="problem">
      <Icon className="toned" />
      <div className="grow">
        <p className="problem-message">{problem.message}</p>
        {fix && !quickFix && <p className="muted">{fix}</p>}
        <div className="row wrap">
          {quickFix && (
            <Button size="small" icon={Wrench} onClick={() => void runWithErrorToast(quickFix.run)}>
              {quickFix.title}
            </Button>
          )}
          <ProblemLocation location={problem} getFileLabel={getFileLabel} />
        </div>
      </div>
    </div>
  );
}

/** `file:line`, as a link that opens `location` unless `getFileLabel` is set. */
function ProblemLocation({
  location,
  getFileLabel,
}: Pick<ProblemListProps, "getFileLabel"> & { location: SourceLocation }): ReactNode {
  const { file, line } = location;
  if (file === undefined) return null;
  const lineSuffix = line === undefined ? "" : `:${line}`;
  if (getFileLabel) return <span className="muted mono">{getFileLabel(file) + lineSuffix}</span>;
  return (
    <button type="button" className="link mono truncate" onClick={() => revealLocation(location)}>
      {file + lineSuffix}
    </button>
  );
}
