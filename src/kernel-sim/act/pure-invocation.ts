import type { CapabilityDeclaration, Seam } from "../authority/seam";
import type { Json } from "../json";
import type { Limits } from "../limits";
import { AuthorizedReader } from "../objects/authorized-reader";
import type { EvaluationContext } from "../objects/evaluation-context";
import { ObjectSelection } from "../objects/object-selection";
import { requireStringId } from "../objects/authorized-writer";
import { Halt, type SourceLocation, type Problem } from "../problem";
import type { Seed } from "../random";
import { getOrInsertComputed } from "../get-or-insert-computed";
import type { Definitions } from "../schema/definitions";
import type { Row } from "../store/edit-set";
import type { Access, SettledCall } from "./access";
import type { LogLine } from "../record/record";
import type { TimelineEvent } from "../record/timeline";

export const SAMPLE_SIZE = 3;

/**
 * Receives an invocation's logs, warnings and timeline events. A derived prop has no observer, as
 * its value may come from a cache.
 */
export interface InvocationObserver {
  readonly timeline: TimelineEvent[] | undefined;
  log(line: LogLine): boolean;
  warn(problem: Problem): void;
}

const declarationCache = new WeakMap<object, CapabilityDeclaration>();

export function getCapabilityDeclaration(body: {
  name: string;
  caps: readonly string[];
}): CapabilityDeclaration {
  return getOrInsertComputed(declarationCache, body, () => ({
    ownerName: body.name,
    caps: new Set(body.caps),
  }));
}

/** The `Access` of a pure Function: it can read, refuse and log. Everything else is denied. */
export class PureInvocation implements Access {
  readonly definitions: Definitions;
  readonly limits: Limits;
  readonly timeline: TimelineEvent[] | undefined;
  getLocation: () => SourceLocation | undefined = () => undefined;
  protected readonly reader: AuthorizedReader;

  constructor(
    private readonly evaluationContext: EvaluationContext,
    protected readonly seam: Seam,
    private readonly name: string,
    private readonly observer?: InvocationObserver,
  ) {
    this.definitions = evaluationContext.definitions;
    this.limits = evaluationContext.limits;
    // A rule can read objects that the principal cannot, so its reads are not traced.
    this.timeline = seam.caller === undefined ? undefined : observer?.timeline;
    this.reader = new AuthorizedReader(evaluationContext, seam);
  }

  get(kind: string, id: unknown, options?: unknown): Row {
    const row = this.#createProjection(
      kind,
      options,
    )(this.reader.get(kind, requireStringId(kind, id)));
    if (this.timeline) this.traceRead(kind, "get", [row], 1, row.id);
    return row;
  }

  find(kind: string, id: unknown, options?: unknown): Row | null {
    const projectRow = this.#createProjection(kind, options);
    const object = this.reader.find(kind, requireStringId(kind, id));
    const row = object && projectRow(object);
    if (this.timeline)
      this.traceRead(kind, "find", row ? [row] : [], row ? 1 : 0, requireStringId(kind, id));
    return row;
  }

  list(kind: string, options?: unknown): readonly Row[] {
    const selection = this.#createSelection(kind, options);
    const projectRow = selection.createProjection();
    const rows = selection
      .slicePage(selection.sortObjects(selection.findMatches()))
      .map(projectRow);
    if (this.timeline) this.traceRead(kind, "list", rows, rows.length);
    return rows;
  }

  count(kind: string, options?: unknown): number {
    const { length } = this.#createSelection(kind, options).findMatches();
    if (this.timeline) this.traceRead(kind, "count", [], length);
    return length;
  }

  get hasHiddenProps(): boolean {
    return this.reader.hasHiddenProps;
  }

  getHiddenProps(row: Json): readonly string[] | undefined {
    return this.reader.getHiddenProps(row);
  }

  denyHiddenProp(prop: string): never {
    return this.reader.denyHiddenProp(prop);
  }

  create(_kind: string, _props: unknown): string {
    throw this.#createNotPureError("write");
  }

  update(_kind: string, _id: unknown, _patch: unknown): void {
    throw this.#createNotPureError("write");
  }

  delete(_kind: string, _id: unknown): void {
    throw this.#createNotPureError("write");
  }

  startCall(_op: string, _input: unknown): number {
    throw this.#createNotPureError("make a Call");
  }

  waitForNextCall(): Promise<SettledCall> {
    throw this.#createNotPureError("make a Call");
  }

  getCurrentTime(): string {
    throw this.#createNotPureError("read the clock");
  }

  getPrincipal(): Json {
    throw this.#createNotPureError("read the principal");
  }

  createSeed(): Seed {
    throw this.#createNotPureError("use randomness");
  }

  refuse(message: string, field?: string): never {
    throw new Halt("refused", { code: "refused", message, ...(field !== undefined && { field }) });
  }

  log(level: LogLine["level"], text: string): void {
    const isRetained = this.observer?.log({ level, text });
    if (isRetained)
      this.observer?.timeline?.push({
        type: "log",
        level,
        text: text.slice(0, 10_000),
        place: this.getLocation(),
      });
  }

  warn(problem: Problem): void {
    this.observer?.warn(problem);
  }

  traceRead(
    kind: string,
    method: "get" | "find" | "list" | "count",
    rows: readonly Json[],
    rowCount: number,
    id?: string,
  ): void {
    const sampleRows = rows.slice(0, SAMPLE_SIZE);
    this.timeline?.push({
      type: "read",
      kind,
      how: method,
      id,
      count: rowCount,
      sample: sampleRows,
      place: this.getLocation(),
    });
  }

  #createProjection(
    kind: string,
    options: unknown,
  ): ReturnType<ObjectSelection["createProjection"]> {
    if (options === undefined || options === null) return (object) => this.reader.getRow(object);
    return this.#createSelection(kind, options).createProjection();
  }

  #createSelection(kind: string, options: unknown): ObjectSelection {
    this.reader.getReadPolicy(kind);
    return new ObjectSelection(this.reader, this.evaluationContext.getKind(kind), options);
  }

  #createNotPureError(operationDescription: string): Halt {
    return new Halt("denied", {
      code: "not-pure",
      message: `${this.name} is declared pure, so it cannot ${operationDescription}.`,
      fix: "Pass the value as an input, or remove `pure: true`.",
    });
  }
}
