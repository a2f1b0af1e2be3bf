import { formatValueForError, type Fields, type Type } from "../../../kernel-sim";

/**
 * In a `read` type every field is present. In a `write` type, optional fields and fields with a
 * default can be omitted.
 */
export type AccessDirection = "read" | "write";

export function emitType(type: Type, direction: AccessDirection): string {
  const text = emitNonNullType(type, direction);
  return type.optional ? `${text} | null` : text;
}

function emitNonNullType(type: Type, direction: AccessDirection): string {
  switch (type.type) {
    case "boolean":
      return "boolean";
    case "number":
    case "integer":
    case "decimal":
      return "number";
    case "json":
      return direction === "read" ? "Json" : "JsonLike";
    case "enum":
      return emitStringUnion(type.values);
    case "list": {
      const item = emitType(type.of, direction);
      const needsParentheses = type.of.optional || ["enum", "list"].includes(type.of.type);
      const arrayType = needsParentheses ? `(${item})[]` : `${item}[]`;
      return direction === "read" ? arrayType : `readonly ${arrayType}`;
    }
    case "props":
      return emitObjectType(type.props, direction);
    default:
      return "string";
  }
}

export function emitObjectType(fields: Fields, direction: AccessDirection): string {
  if (fields.size === 0) return "Empty";
  const members = [...fields].map(([name, type]) => emitField(name, type, direction));
  return `{ ${members.join(" ")} }`;
}

export function emitField(name: string, type: Type, direction: AccessDirection): string {
  const optionalMarker = direction === "write" && isOmittable(type) ? "?" : "";
  return `${emitDocComment(buildTypeDoc(type))}${emitPropertyKey(name)}${optionalMarker}: ${emitType(type, direction)};`;
}

export function isOmittable(type: Type): boolean {
  return type.optional === true || type.default !== undefined;
}

/** Returns `description`, followed by the constraints of `type` that TypeScript cannot express. */
export function buildTypeDoc(type: Type, description = type.description): string {
  const notes = [description, describeTypeConstraint(type)];
  if ("min" in type && type.min !== undefined) notes.push(`Minimum: ${type.min}.`);
  if ("max" in type && type.max !== undefined) notes.push(`Maximum: ${type.max}.`);
  if (type.default !== undefined) notes.push(`Default: ${formatValueForError(type.default)}.`);
  return notes.filter(Boolean).join(" ");
}

function describeTypeConstraint(type: Type): string | undefined {
  switch (type.type) {
    case "integer":
      return "An integer.";
    case "decimal":
      return `A decimal with at most ${type.scale} fractional digits; use round(x, ${type.scale}).`;
    case "date":
      return "A date, such as 2026-07-05.";
    case "datetime":
      return "A UTC time, such as 2026-07-05T09:30:00.000Z.";
    case "ref":
      return `The id of one ${type.kind}.`;
    case "string":
      return type.pattern && `Matches ${type.pattern}`;
    default:
      return undefined;
  }
}

/** Emits hover help. `text` is user input, so comment terminators in it are escaped. */
export function emitDocComment(text: string | undefined): string {
  return text ? `/** ${text.replaceAll("*/", "*\\/").replace(/\s+/g, " ").trim()} */ ` : "";
}

export function emitPropertyKey(name: string): string {
  // A bare `new` before parentheses would declare a constructor.
  return /^[A-Za-z_$][\w$]*$/.test(name) && name !== "new" ? name : JSON.stringify(name);
}

export function emitStringUnion(names: Iterable<string>): string {
  return [...names].map((name) => JSON.stringify(name)).join(" | ") || "never";
}

export function emitInterface(
  name: string,
  members: readonly string[],
  description?: string,
): string {
  return `${emitDocComment(description)}interface ${name} {\n${members.map((member) => `  ${member}\n`).join("")}}`;
}
