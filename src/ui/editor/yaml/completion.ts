import {
  listCapabilities,
  listExportableNames,
  getOwnProperty,
  OWNER_PRINCIPAL,
  type Definitions,
  type Json,
} from "../../../kernel-sim";
import type { YamlCursor, CursorPath } from "./cursor";

/** The subset of JSON Schema that completion uses. */
export interface CompletionSchema {
  readonly $ref?: string;
  readonly $defs?: Readonly<Record<string, CompletionSchema>>;
  readonly definitions?: Readonly<Record<string, CompletionSchema>>;
  readonly description?: string;
  readonly type?: string | readonly string[];
  readonly enum?: readonly Json[];
  readonly const?: Json;
  readonly properties?: Readonly<Record<string, CompletionSchema>>;
  readonly additionalProperties?: CompletionSchema | boolean;
  readonly items?: CompletionSchema;
  readonly anyOf?: readonly CompletionSchema[];
  readonly oneOf?: readonly CompletionSchema[];
  readonly allOf?: readonly CompletionSchema[];
}

export interface YamlCompletion {
  readonly text: string;
  readonly isKey: boolean;
  readonly description?: string;
}

/** Returns `schema` and all its `anyOf`, `oneOf` and `allOf` subschemas, with `$ref` resolved. */
function expandAlternatives(
  schema: CompletionSchema,
  rootSchema: CompletionSchema,
  visitedSchemas = new Set<CompletionSchema>(),
): CompletionSchema[] {
  if (visitedSchemas.has(schema)) return [];
  visitedSchemas.add(schema);
  const { $ref, anyOf = [], oneOf = [], allOf = [] } = schema;
  const target =
    $ref === "#"
      ? rootSchema
      : $ref &&
        getOwnProperty(rootSchema.$defs ?? rootSchema.definitions ?? {}, $ref.replace(/.*\//, ""));
  const subschemas = [...anyOf, ...oneOf, ...allOf, ...(target ? [target] : [])];
  return [
    schema,
    ...subschemas.flatMap((subschema) => expandAlternatives(subschema, rootSchema, visitedSchemas)),
  ];
}

function getSchemasAtPath(rootSchema: CompletionSchema, path: CursorPath): CompletionSchema[] {
  const getChildSchemas = (schema: CompletionSchema, key: string | number): CompletionSchema[] => {
    const child =
      typeof key === "number"
        ? schema.items
        : (getOwnProperty(schema.properties ?? {}, key) ?? schema.additionalProperties);
    return typeof child === "object" ? expandAlternatives(child, rootSchema) : [];
  };
  return path.reduce(
    (schemas, key) => schemas.flatMap((schema) => getChildSchemas(schema, key)),
    expandAlternatives(rootSchema, rootSchema),
  );
}

/** Providers of workspace-declared names, each with a pattern for the paths that accept them. */
const NAME_PROVIDERS: readonly (readonly [
  RegExp,
  (definitions: Definitions) => Iterable<string>,
])[] = [
  [/ (caps|grants) \d+( allow)?$/, listCapabilities],
  [/ exports \d+$/, listExportableNames],
  [/ (ref|kind)$/, ({ kinds }) => kinds.keys()],
  [/ (function|run)$/, ({ functions }) => functions.keys()],
  [
    / do$/,
    (definitions) => listExportableNames(definitions).filter((name) => !name.endsWith(".read")),
  ],
  [/^action$/, ({ actions }) => actions.keys()],
  [/^principal$/, ({ principals }) => [OWNER_PRINCIPAL, ...principals.keys()]],
  [/^principals \S+ role$/, ({ roles }) => roles.keys()],
  [/calls \d+ op$/, ({ ops }) => ops.keys()],
];

export function getYamlCompletions(
  cursor: YamlCursor,
  rootSchema: CompletionSchema,
  definitions: Definitions,
): YamlCompletion[] {
  const { path, isKey, siblings } = cursor;
  const schemas = getSchemasAtPath(rootSchema, path);
  const keys = schemas
    .flatMap(({ properties = {} }) => Object.entries(properties))
    .filter(([key]) => !siblings.includes(key))
    .map(([text, { description }]) => ({ text, isKey: true, description }));
  const values = [
    ...schemas.flatMap(
      (schema) => schema.enum ?? (schema.type === "boolean" ? [true, false] : (schema.const ?? [])),
    ),
    ...NAME_PROVIDERS.flatMap(([pathPattern, getNames]) =>
      pathPattern.test(path.join(" ")) ? [...getNames(definitions)] : [],
    ),
  ].map((value) => ({
    text: typeof value === "string" ? value : JSON.stringify(value),
    isKey: false,
  }));
  // A lone word in a list item may become a key or a value.
  const isItem = typeof path.at(-1) === "number" && siblings.length === 1;
  const completions = isKey ? [...keys, ...(isItem ? values : [])] : values;
  return [...new Map(completions.map((completion) => [completion.text, completion])).values()];
}
