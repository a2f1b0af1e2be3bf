/**
 * The source of the helpers that a converted Function may need, besides the SDK, to match
 * expression semantics: mainly, to throw where JavaScript would continue with `null`, `undefined`
 * or `Infinity`. Only the helpers that are used are emitted.
 */
export const HELPER_SOURCES = {
  requireValue: `function requireValue<T>(value: T): NonNullable<T> {
  if (value === null || value === undefined) throw new Error("A required value is null");
  return value;
}`,
  asNumber: buildGuardSource("asNumber", "number"),
  asString: buildGuardSource("asString", "string"),
  asBoolean: buildGuardSource("asBoolean", "boolean"),
  asList: `function asList(value: unknown): unknown[] {
  if (!Array.isArray(value)) throw new Error(\`\${JSON.stringify(value)} is not a list\`);
  return value;
}`,
  same: `/** Like ===, but does not narrow the types of a and b. */
function same(a: unknown, b: unknown): boolean {
  return a === b;
}`,
  isNull: `function isNull(value: unknown): boolean {
  return value === null;
}`,
  isIn: `function isIn(item: unknown, items: readonly unknown[]): boolean {
  return items.includes(item);
}`,
  getItemsOrKeys: `function getItemsOrKeys(value: unknown): unknown[] {
  return typeof value === "object" && value !== null && !Array.isArray(value) ? Object.keys(value) : asList(value);
}`,
  hasKey: `function hasKey(map: unknown, key: unknown): boolean {
  return typeof map === "object" && map !== null && Object.hasOwn(map, String(key));
}`,
  getValue: `function getValue(map: unknown, key: unknown): unknown {
  if (!hasKey(map, key)) throw new Error(\`The map has no key \${key}\`);
  return (map as Record<string, unknown>)[String(key)];
}`,
  getEntry: `function getEntry<T extends object>(map: T, key: string): T[keyof T] {
  return getValue(map, key) as T[keyof T];
}`,
  getItem: `function getItem<T>(items: readonly T[], index: number): T {
  const item = items[index];
  if (item === undefined) throw new Error(\`Index \${index} is out of range\`);
  return item;
}`,
  requireNonZero: `function requireNonZero(divisor: number): number {
  if (divisor === 0) throw new Error("Division by zero");
  return divisor;
}`,
  getRemainder: `/** The exact remainder of two decimals with the given scale. */
function getRemainder(a: number, b: number, scale: number): number {
  const factor = 10 ** scale;
  return (Math.round(a * factor) % Math.round(b * factor)) / factor;
}`,
  normalizeFloat: `function normalizeFloat<T>(value: T): T | number {
  return typeof value === "number" ? Number(value.toPrecision(15)) : value;
}`,
  parseBoolean: `function parseBoolean(text: string): boolean {
  if (!/^(true|t|1|false|f|0)$/i.test(text)) throw new Error(\`\${text} is not a boolean\`);
  return /^[t1]/i.test(text);
}`,
  parseNumber: `function parseNumber(text: string): number {
  if (!/^[+-]?(\\d+\\.?\\d*|\\.\\d+)(e[+-]?\\d+)?$/i.test(text)) throw new Error(\`\${text} is not a number\`);
  return Number(text);
}`,
  sum: `function sum(numbers: readonly number[]): number {
  return numbers.reduce((total, value) => total + value, 0);
}`,
  avg: `function avg(numbers: readonly number[]): number | null {
  return numbers.length === 0 ? null : sum(numbers) / numbers.length;
}`,
  min: buildExtremumSource("min", "<"),
  max: buildExtremumSource("max", ">"),
  getIdentityKey: `/** The same string for two values exactly when they have the same content. */
function getIdentityKey(value: unknown): string {
  return JSON.stringify(value, (_, part) =>
    typeof part === "object" && part !== null && !Array.isArray(part)
      ? Object.fromEntries(sortBy(Object.entries(part), ([key]) => key))
      : part,
  );
}`,
  distinct: `function distinct<T>(items: readonly T[]): T[] {
  return groupBy(items, (item) => item).map((group) => group.key);
}`,
  groupBy: `function groupBy<T, K>(items: readonly T[], getKey: (item: T) => K): { key: K; items: T[] }[] {
  const groups = new Map<string, { key: K; items: T[] }>();
  for (const item of items) {
    const key = getKey(item);
    const group = groups.get(getIdentityKey(key)) ?? { key, items: [] };
    group.items.push(item);
    groups.set(getIdentityKey(key), group);
  }
  return [...groups.values()];
}`,
  sortBy: `/** Ascending and stable, with null first. */
function sortBy<T>(items: readonly T[], getKey: (item: T) => unknown): T[] {
  return items
    .map((item) => ({ item, key: getKey(item) as number | string | null }))
    .sort(({ key: a }, { key: b }) => (a === b ? 0 : a === null || (b !== null && a < b) ? -1 : 1))
    .map(({ item }) => item);
}`,
  split: `function split(text: string, separator: string): string[] {
  return separator === "" ? [...text] : text.split(separator);
}`,
  findSubstring: `/** The index of part in text, in code points. */
function findSubstring(text: string, method: "indexOf" | "lastIndexOf", part: string, from?: number): number {
  const index = text[method](part, from === undefined ? from : substring(text, 0, from).length);
  return index < 0 ? index : [...text.slice(0, index)].length;
}`,
  substring: `function substring(text: string, start: number, end = [...text].length): string {
  const characters = [...text];
  if (start < 0 || start > end || end > characters.length) throw new Error(\`Invalid range \${start} to \${end}\`);
  return characters.slice(start, end).join("");
}`,
};

/** The helper that checks a value of each type family. */
export const GUARD_BY_FAMILY = {
  number: "asNumber",
  string: "asString",
  boolean: "asBoolean",
  list: "asList",
} as const;

export type HelperName = keyof typeof HELPER_SOURCES;

/** Returns the other helpers that the helper `name` calls. */
export function getHelperDependencies(name: HelperName): HelperName[] {
  const names = Object.keys(HELPER_SOURCES) as HelperName[];
  return names.filter(
    (otherName) =>
      otherName !== name && new RegExp(`(?<![.\\w])${otherName}\\(`).test(HELPER_SOURCES[name]),
  );
}

function buildGuardSource(name: string, type: string): string {
  return `function ${name}(value: unknown): ${type} {
  if (typeof value !== "${type}") throw new Error(\`\${JSON.stringify(value)} is not a ${type}\`);
  return value;
}`;
}

function buildExtremumSource(name: string, operator: string): string {
  return `function ${name}<T extends number | string>(items: readonly T[]): T | null {
  return items.length === 0 ? null : items.reduce((extremum, item) => (item ${operator} extremum ? item : extremum));
}`;
}
