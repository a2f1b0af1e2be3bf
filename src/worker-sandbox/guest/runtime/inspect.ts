const IDENTIFIER_PATTERN = /^[A-Za-z_$][\w$]*$/;

export interface InspectLimits {
  readonly maxDepth: number;
  readonly maxItems: number;
}

/** Formats `value` as one line, identically on every engine, without invoking getters. */
export function inspectValue(
  value: unknown,
  limits: InspectLimits = { maxDepth: 4, maxItems: 100 },
): string {
  return formatValue(value, limits, []);
}

function formatValue(value: unknown, limits: InspectLimits, ancestors: readonly object[]): string {
  if (typeof value === "string") return JSON.stringify(value);
  if (typeof value === "bigint") return `${value}n`;
  if (typeof value === "function") return `[function ${value.name || "(anonymous)"}]`;
  if (typeof value !== "object" || value === null)
    return Object.is(value, -0) ? "-0" : String(value);
  if (value instanceof Error) return `${value.name}: ${value.message}`;
  if (value instanceof Date) return value.toJSON() ?? "Invalid Date";
  if (value instanceof RegExp) return String(value);
  if (value instanceof Promise) return "[Promise]";
  if (ancestors.includes(value)) return "[circular]";

  const { label, size: memberCount, members, hasKeys } = previewContainer(value, limits.maxItems);
  const childParents = [...ancestors, value];
  const visibleMembers = ancestors.length < limits.maxDepth ? members : [];
  const memberTexts = visibleMembers.map(([key, member]) => {
    const text = formatValue(member, limits, childParents);
    if (!hasKeys) return text;
    if (value instanceof Map) return `${formatValue(key, limits, childParents)} => ${text}`;
    return `${IDENTIFIER_PATTERN.test(String(key)) ? String(key) : JSON.stringify(key)}: ${text}`;
  });
  if (memberCount > visibleMembers.length)
    memberTexts.push(`… ${memberCount - visibleMembers.length} more`);
  if (Array.isArray(value)) return `[${memberTexts.join(", ")}]`;
  return `${label && `${label} `}${memberCount > 0 ? `{ ${memberTexts.join(", ")} }` : "{}"}`;
}

interface ContainerPreview {
  readonly label: string;
  readonly size: number;
  readonly members: readonly (readonly [key: unknown, value: unknown])[];
  readonly hasKeys: boolean;
}

/** Returns the first `maxMembers` members of a container, and its total size. */
export function previewContainer(value: object, maxMembers: number): ContainerPreview {
  const name: unknown = Object.getPrototypeOf(value)?.constructor?.name;
  const label = typeof name === "string" && name !== "Object" ? name : "";
  const members: [unknown, unknown][] = [];
  if (isCollection(value)) {
    const memberCount = "size" in value ? value.size : value.length;
    const hasKeys = value instanceof Map;
    for (const [key, member] of value.entries()) {
      if (members.length === maxMembers) break;
      members.push([hasKeys ? key : members.length, member]);
    }
    return { label: `${label}(${memberCount})`, size: memberCount, members, hasKeys };
  }
  const keys = Object.keys(value);
  for (const key of keys.slice(0, maxMembers)) {
    const descriptor = Object.getOwnPropertyDescriptor(value, key);
    members.push([key, descriptor && "value" in descriptor ? descriptor.value : Symbol("getter")]);
  }
  return { label, size: keys.length, members, hasKeys: true };
}

function isCollection(value: object): value is unknown[] | Map<unknown, unknown> | Set<unknown> {
  const isTypedArray = ArrayBuffer.isView(value) && !(value instanceof DataView);
  return Array.isArray(value) || value instanceof Map || value instanceof Set || isTypedArray;
}

/** The built-in class of an object: `Object` for the user's own classes, `Map` for any map. */
export function getClassName(value: object): string {
  if (typeof value === "function") return "function";
  return Object.prototype.toString.call(value).slice("[object ".length, -1);
}
