import type { ReactNode } from "react";
import { isList, isObject, formatValueForError, type Json } from "../../../kernel-sim";
import { formatValueSummary } from "./format";
import { PagedList } from "./paged-list";
import { TreeNode } from "./tree-node";

const PAGE_SIZE = 100;
const MAX_TEXT_LENGTH = 5000;

interface JsonViewProps {
  readonly value: Json | undefined;
  /** The key to display before `value`. */
  readonly name?: string;
  /** The number of levels that are initially expanded. Default: 1. */
  readonly expandedDepth?: number;
}

/** Displays `value` as an expandable tree. */
export function JsonView({ value, name, expandedDepth = 1 }: JsonViewProps): ReactNode {
  const keyPrefix = name === undefined ? "" : `${name}: `;
  const entries = isList(value) || isObject(value) ? Object.entries(value) : [];
  if (entries.length === 0) {
    const label = (
      <>
        <span className="muted">{keyPrefix}</span>
        <span data-json={value === null ? "null" : typeof value}>
          {formatValueForError(value, MAX_TEXT_LENGTH)}
        </span>
      </>
    );
    return <TreeNode label={label} />;
  }
  const sizeLabel = isList(value) ? `[${entries.length}]` : `{${entries.length}}`;
  const formatSummary = (): string =>
    isList(value) ? formatValueSummary(value) : `{ ${formatValueSummary(value)} }`;
  return (
    <TreeNode
      label={
        <span className="muted">
          {keyPrefix + (entries.length > PAGE_SIZE ? sizeLabel : formatSummary())}
        </span>
      }
      expandedLabel={<span className="muted">{keyPrefix + sizeLabel}</span>}
      defaultExpanded={expandedDepth > 0}
    >
      <PagedList items={entries} initialCount={PAGE_SIZE} as="div">
        {([childName, child]) => (
          <JsonView
            key={childName}
            name={childName}
            value={child}
            expandedDepth={expandedDepth - 1}
          />
        )}
      </PagedList>
    </TreeNode>
  );
}
