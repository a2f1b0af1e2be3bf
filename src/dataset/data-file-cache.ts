import { Halt, type Problem, type Row } from "../kernel-sim";
import { readData, type Files } from "../workspace";
import type { DataSchema, KindSchema } from "./data-schema";
import type { RowsByKind } from "./dataset";

/** The parsed rows of one data file per declared kind. */
export class DataFileCache {
  readonly #entries = new Map<string, { readonly key: string; readonly rows: readonly Row[] }>();

  /** @throws {Halt} `invalid`, with the problems of all the files. */
  readRows(
    { files, dataSchema }: { readonly files: Files; readonly dataSchema: DataSchema },
    kindSchemas: readonly KindSchema[] = dataSchema.kinds,
  ): RowsByKind {
    for (const name of this.#entries.keys())
      if (!dataSchema.kinds.some(({ kind }) => kind.name === name)) this.#entries.delete(name);
    const problems: Problem[] = [];
    const readKindRows = ({ kind, schemaKey, file }: KindSchema): readonly Row[] => {
      const key = `${schemaKey} ${file?.hash}`;
      const cachedEntry = this.#entries.get(kind.name);
      if (cachedEntry?.key === key) return cachedEntry.rows;
      const data = readData({ kinds: new Map([[kind.name, kind]]) }, files);
      const rows = data.rows.get(kind.name) ?? [];
      if (data.problems.length === 0) this.#entries.set(kind.name, { key, rows });
      problems.push(...data.problems);
      return rows;
    };
    const rowsByKind = new Map(
      kindSchemas.map((kindSchema) => [kindSchema.kind.name, readKindRows(kindSchema)]),
    );
    if (problems.length > 0) throw new Halt("invalid", problems);
    return rowsByKind;
  }
}
