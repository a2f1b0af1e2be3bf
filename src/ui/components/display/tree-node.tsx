import { ChevronRight } from "lucide-react";
import { useState, type ReactNode } from "react";

interface TreeNodeProps {
  readonly label: ReactNode;
  /** Default: `label`. */
  readonly expandedLabel?: ReactNode;
  readonly defaultExpanded?: boolean;
  /** If omitted, the node is a leaf. */
  readonly children?: ReactNode;
}

/** One node of a value tree. `children` is rendered only while the node is expanded. */
export function TreeNode(props: TreeNodeProps): ReactNode {
  const { label, expandedLabel = label, defaultExpanded = false, children } = props;
  const [isExpanded, setExpanded] = useState(defaultExpanded);
  if (!children) return <div className="tree-leaf mono">{label}</div>;
  return (
    <div className="mono">
      <button
        type="button"
        className="tree-toggle"
        aria-expanded={isExpanded}
        onClick={() => setExpanded(!isExpanded)}
      >
        <ChevronRight />
        <span className="truncate">{isExpanded ? expandedLabel : label}</span>
      </button>
      {isExpanded && <div className="tree-children">{children}</div>}
    </div>
  );
}
