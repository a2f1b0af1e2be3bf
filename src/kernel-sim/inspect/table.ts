import type { Program } from "../act/access";
import {
  getDeclaration,
  ProgramEvaluationContext,
  type ReadContextOptions,
} from "../act/program-evaluation-context";
import { ACT_NAMES, type ExpressionContext, type ValueType } from "../expression";
import type { Json, JsonObject } from "../json";
import type { AuthorizedReader } from "../objects/authorized-reader";
import { ObjectSelection } from "../objects/object-selection";
import { Halt, type Problem } from "../problem";
import type { Kind } from "../schema/definitions";
import type { Edit, EditSet, Row } from "../store/edit-set";
import type { VersionedObject } from "../store/versioned-object";
import type { Store } from "../store/store";
import type { StoreView } from "../store/view";
import { compileAuthorizedExpression, getReadableKinds } from "./query";

export interface TableRequest {
  readonly kind: string;
  /** An expression over `self`. */
  readonly filter?: string;
  /** The same format as the SDK's `where`. */
  readonly where?: JsonObject;
  readonly orderBy?: Readonly<Record<string, "asc" | "desc">>;
  /** Restricts the result to the targets of `link` on the object `kind` `id`. */
  readonly from?: { readonly kind: string; readonly id: string; readonly link: string };
  /**
   * Restricts the result to objects whose id or a string prop contains this text, ignoring case.
   */
  readonly search?: string;
  /** The derived props to compute. Default: all readable ones. */
  readonly derived?: readonly string[];
  /** Edits to stage before reading. */
  readonly staged?: EditSet;
  readonly offset?: number;
  readonly limit?: number;
}

export interface TablePage {
  /** The number of matching objects across all pages. */
  readonly total: number;
  /** The stored props, then the derived props, that the principal can reference. */
  readonly columns: readonly string[];
  /**
   * The rows, including derived props. Hidden cells and cells that failed to compute are omitted.
   */
  readonly rows: readonly Row[];
  /** The first failure in each derived column. */
  readonly failures: ReadonlyMap<string, Problem>;
}

interface CachedSelection {
  readonly key: string;
  readonly engine: object;
  /** Set if the filter or a grant's `where` read `now`. */
  readonly time?: string;
  readonly objects: readonly VersionedObject[];
}

/** The last selection of each store, cached because scrolling requests it repeatedly. */
const selectionCache = new WeakMap<Store, CachedSelection>();

/**
 * Returns one page of a kind's objects, limited to what the principal's exports allow it to read.
 */
export function readTable(
  program: Program,
  store: Store,
  request: TableRequest,
  readOptions: ReadContextOptions,
): TablePage {
  const context = new ProgramEvaluationContext(program, store, readOptions);
  const expressionContext = context.createExpressionContext(context.createExportsSeam());
  const reader = expressionContext.objects;
  const kind =
    program.definitions.kinds.get(request.kind) ??
    getDeclaration("kind", request.kind, getReadableKinds(context));
  const readPolicy = reader.getReadPolicy(kind.name);

  const {
    offset = 0,
    limit = Infinity,
    derived: requestedDerived,
    staged: stagedEdits = [],
    ...selectionRequest
  } = request;
  for (const edit of stagedEdits) stageEdit(context.view, edit);
  const computeSelection = (): readonly VersionedObject[] =>
    selectObjects(context, expressionContext, kind, request);
  const objects =
    stagedEdits.length > 0
      ? computeSelection()
      : getCachedSelection(context, selectionRequest, readOptions, computeSelection);

  const derivedNames = [...kind.derived.keys()].filter(
    (name) => readPolicy.canReferenceProp(name) && (requestedDerived?.includes(name) ?? true),
  );
  const failures = new Map<string, Problem>();
  const abortedColumns = new Set<string>();
  const rows = objects.slice(offset, offset + limit).map((object) => {
    const row = reader.copyRow(object);
    for (const name of derivedNames) {
      if (abortedColumns.has(name) || !readPolicy.canReadProp(object, name)) continue;
      try {
        row[name] = reader.getDerived(object, name);
      } catch (error) {
        if (!(error instanceof Halt)) throw error;
        if (!failures.has(name) && error.problems[0]) failures.set(name, error.problems[0]);
        if (error.outcome === "limit") abortedColumns.add(name);
      }
    }
    return row;
  });
  const storedNames = [...kind.props.keys()].filter((name) => readPolicy.canReferenceProp(name));
  return { total: objects.length, columns: [...storedNames, ...derivedNames], rows, failures };
}

/** Merges `after` into the current row, because a redacted edit omits hidden props. */
function stageEdit(view: StoreView, { kind, id, after }: Edit): void {
  const table = view.store.getTable(kind);
  const object = view.find(table, id);
  view.stageRow(table, id, after && { ...(object && view.getRow(object)), ...after });
}

function getCachedSelection(
  context: ProgramEvaluationContext,
  selectionRequest: TableRequest,
  { time, ...readOptions }: ReadContextOptions,
  computeSelection: () => readonly VersionedObject[],
): readonly VersionedObject[] {
  const { store, position } = context.view;
  const { engine } = context.program;
  const key = JSON.stringify([
    selectionRequest,
    readOptions,
    time.slice(0, 10),
    position,
    store.derivedCache.generation,
  ]);
  const cachedSelection = selectionCache.get(store);
  if (
    cachedSelection?.key === key &&
    cachedSelection.engine === engine &&
    (cachedSelection.time ?? time) === time
  )
    return cachedSelection.objects;
  const objects = computeSelection();
  selectionCache.set(store, { key, engine, objects, ...(context.hasReadClock && { time }) });
  return objects;
}

function selectObjects(
  context: ProgramEvaluationContext,
  expressionContext: ExpressionContext & { objects: AuthorizedReader },
  kind: Kind,
  request: TableRequest,
): readonly VersionedObject[] {
  const reader = expressionContext.objects;
  const { where, orderBy, from, search, filter } = request;
  const selection = new ObjectSelection(reader, kind, { where, orderBy });
  let objects = selection.findMatches();
  if (from !== undefined) {
    const linkedObjects = new Set(
      [reader.getLink(reader.get(from.kind, from.id), from.link)].flat(),
    );
    objects = objects.filter((object) => linkedObjects.has(object));
  }
  if (search) {
    const searchText = search.toLowerCase();
    const containsSearchText = (value: Json): boolean =>
      typeof value === "string" && value.toLowerCase().includes(searchText);
    objects = objects.filter((object) =>
      Object.values(reader.getRow(object)).some(containsSearchText),
    );
  }
  if (filter?.trim()) {
    const names = new Map<string, ValueType>([
      ["self", { type: "object", kind: kind.name }],
      ...ACT_NAMES,
    ]);
    const filterExpression = compileAuthorizedExpression(context, reader, filter, names, {
      type: "boolean",
    });
    const { principal } = context.caller.authority;
    objects = objects.filter(
      (self) => filterExpression.evaluate({ self, principal }, expressionContext) === true,
    );
  }
  return selection.sortObjects(objects);
}
