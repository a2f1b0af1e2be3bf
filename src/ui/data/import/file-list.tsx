import { CircleAlert, X } from "lucide-react";
import type { ReactNode } from "react";
import type { KindProposal } from "../../../workspace/import";
import { IconButton } from "../../components";

interface FileListProps {
  readonly proposals: readonly KindProposal[];
  readonly selectedProposal: KindProposal;
  /** The proposals that have problems. */
  readonly invalidProposals: readonly KindProposal[];
  /** The number of objects that each kind would have. */
  readonly objectCounts?: ReadonlyMap<string, number>;
  readonly onSelect: (proposal: KindProposal) => void;
  readonly onExclude: (proposal: KindProposal) => void;
}

export function FileList(props: FileListProps): ReactNode {
  const { proposals, selectedProposal, invalidProposals, objectCounts, onSelect, onExclude } =
    props;
  return (
    <ul className="import-files" aria-label="Files">
      {proposals.map((proposal) => (
        <li key={proposal.file}>
          <button
            type="button"
            className="row grow"
            aria-current={proposal === selectedProposal}
            onClick={() => onSelect(proposal)}
          >
            <span className="grow truncate">{proposal.kind}</span>
            {invalidProposals.includes(proposal) ? (
              <CircleAlert className="toned" data-tone="danger" aria-label="needs a correction" />
            ) : (
              <span className="muted small numeric">
                {objectCounts?.get(proposal.kind)?.toLocaleString("en")}
              </span>
            )}
          </button>
          <IconButton
            size="small"
            icon={X}
            label={`Exclude ${proposal.kind}`}
            onClick={() => onExclude(proposal)}
          />
        </li>
      ))}
    </ul>
  );
}
