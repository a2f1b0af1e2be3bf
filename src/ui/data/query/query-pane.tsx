import { FileUp, Play, SearchCode } from "lucide-react";
import { useMemo, useState, type ReactNode } from "react";
import { ACT_NAMES, type Definitions, type Type } from "../../../kernel-sim";
import { isNumeric } from "../../../workspace/export";
import { ExpressionInput } from "../../canvas/fields";
import { toDisplayText } from "../../declarations/use-declaration";
import { createLocalValueStore } from "../../persistence";
import { Button, EmptyState, ProblemList, Progress } from "../../components";
import { openDialog, useRequest, useRingside } from "../../store";
import "../data.css";
import { AsOfBanner, AsOfButton } from "../as-of/as-of-controls";
import { useAsOf } from "../as-of/as-of-position";
import { QueryResultView } from "./query-result";
import { SummaryBar } from "./summary-bar";

/** In memory only: returning to the tab shows the result again, but a reload runs no query. */
let lastSubmittedQuery = "";

export default function QueryPane(): ReactNode {
  const kinds = useRingside((state) => state.definitions.kinds);
  const queryStorage = createLocalValueStore(useRingside((state) => `${state.workspace.id}:query`));
  const scope = useMemo(() => ({ kinds, names: ACT_NAMES }), [kinds]);
  const [text, setText] = useState(() => toDisplayText(queryStorage.get("text")));
  const [submittedQuery, setSubmittedQuery] = useState(lastSubmittedQuery);
  const updateText = (newText: string): void => {
    setText(newText);
    queryStorage.set("text", newText);
  };
  const submitQuery = (query: string): void =>
    setSubmittedQuery((lastSubmittedQuery = query.trim()));
  const fillAndSubmitQuery = (query: string): void => {
    updateText(query);
    submitQuery(query);
  };
  const examples = buildExampleQueries(kinds);

  return (
    <div className="pane data-pane">
      {kinds.size > 0 && <SummaryBar query={text} onSubmit={fillAndSubmitQuery} />}
      <div className="query-bar">
        <div className="grow">
          <ExpressionInput
            label="Query"
            placeholder={examples[0]}
            autoFocus
            scope={scope}
            value={text}
            onChange={updateText}
            onSubmit={() => submitQuery(text)}
          />
        </div>
        <Button icon={Play} disabled={text.trim() === ""} onClick={() => submitQuery(text)}>
          Run query
        </Button>
        <AsOfButton />
      </div>
      <AsOfBanner />
      {submittedQuery ? (
        <QueryOutput query={submittedQuery} onCancel={() => submitQuery("")} />
      ) : (
        <EmptyState
          icon={SearchCode}
          title="Query the objects"
          action={
            examples.length > 0 ? (
              <div className="query-examples stack">
                {examples.map((example) => (
                  <button
                    key={example}
                    type="button"
                    className="link mono"
                    onClick={() => fillAndSubmitQuery(example)}
                  >
                    {example}
                  </button>
                ))}
              </div>
            ) : (
              <Button icon={FileUp} onClick={() => openDialog("import-data")}>
                Import a file
              </Button>
            )
          }
        >
          A kind's name evaluates to the list of its objects. Labels and numbers can be charted.
        </EmptyState>
      )}
    </div>
  );
}

function QueryOutput({ query, onCancel }: { query: string; onCancel: () => void }): ReactNode {
  const { asOfPosition } = useAsOf();
  const { value, problems, loading } = useRequest(`${asOfPosition} ${query}`, (session, options) =>
    session.query(query, { ...options, at: asOfPosition }),
  );
  return (
    <>
      {loading && (
        <div className="query-progress">
          <Progress label="Evaluating" onCancel={onCancel} />
        </div>
      )}
      {problems && (
        <div className="scroll padded">
          <ProblemList problems={problems} />
        </div>
      )}
      {value && <QueryResultView result={value} />}
    </>
  );
}

/** Returns a few example queries that are valid for `kinds`. */
function buildExampleQueries(kinds: Definitions["kinds"]): string[] {
  const kindList = [...kinds.values()];
  const findProps = (predicate: (type: Type) => boolean): { kind: string; prop: string }[] =>
    kindList.flatMap(({ name: kind, props }) =>
      [...props].flatMap(([prop, type]) =>
        !type.optional && predicate(type) ? { kind, prop } : [],
      ),
    );
  const [numericProp] = findProps(isNumeric);
  const [groupingProp] = [
    ...findProps(({ type }) => type === "enum"),
    ...findProps(({ type }) => type === "ref"),
  ];
  return [
    kindList[0] && `${kindList[0].name}.take(10)`,
    numericProp && `${numericProp.kind}.map(x, x.${numericProp.prop}).sum()`,
    groupingProp &&
      `${groupingProp.kind}.groupBy(x, x.${groupingProp.prop}).map(g, {'${groupingProp.prop}': g.key, 'count': size(g.items)})`,
  ].filter((example) => example !== undefined);
}
