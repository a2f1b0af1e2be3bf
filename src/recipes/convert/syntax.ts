/** TypeScript operator precedence, lowest first. */
const PRECEDENCE_ORDER = ["?:", "??", "||", "&&", "===", "<", "+", "*", "!", "."] as const;
export type Precedence = (typeof PRECEDENCE_ORDER)[number];

/** A TypeScript expression. */
export interface TsExpression {
  readonly text: string;
  readonly precedence: Precedence;
}

/** An array, an object or a call chain that is longer than this is split over several lines. */
const MAX_INLINE_WIDTH = 60;

export function createTsExpression(text: string, precedence: Precedence = "."): TsExpression {
  return { text, precedence };
}

/** Returns the expression's text, in parentheses if its precedence is below `precedence`. */
export function formatOperand(expression: TsExpression, precedence: Precedence = "."): string {
  return PRECEDENCE_ORDER.indexOf(expression.precedence) >= PRECEDENCE_ORDER.indexOf(precedence)
    ? expression.text
    : `(${expression.text})`;
}

export function emitInfix(
  left: TsExpression,
  operator: string,
  right: TsExpression,
  precedence: Precedence,
): TsExpression {
  return createTsExpression(
    `${formatOperand(left, precedence)} ${operator} ${formatOperand(right, PRECEDENCE_ORDER[PRECEDENCE_ORDER.indexOf(precedence) + 1])}`,
    precedence,
  );
}

export function emitCast(expression: TsExpression, type: string): TsExpression {
  return createTsExpression(`${formatOperand(expression)} as ${type}`, "?:");
}

export function emitCallExpression(name: string, ...args: readonly TsExpression[]): TsExpression {
  return createTsExpression(`${name}(${args.map((argument) => argument.text).join(", ")})`);
}

export function emitMethodCall(
  target: TsExpression,
  name: string,
  ...args: readonly TsExpression[]
): TsExpression {
  const receiver =
    /^\d/.test(target.text) && target.precedence === "."
      ? `(${target.text})`
      : formatOperand(target);
  const callText = emitCallExpression(`.${name}`, ...args).text;
  const fitsOnLine =
    receiver.length + callText.length <= MAX_INLINE_WIDTH + 15 || !receiver.endsWith(")");
  return createTsExpression(
    fitsOnLine ? receiver + callText : `${receiver}\n${indentLines(callText)}`,
  );
}

export function emitArrowFunction(parameter: string, body: TsExpression): TsExpression {
  return createTsExpression(
    `(${parameter}) => ${body.text.startsWith("{") ? `(${body.text})` : body.text}`,
    "?:",
  );
}

const IDENTIFIER_PATTERN = /^[A-Za-z_$][\w$]*$/;

export function emitConditional(
  condition: TsExpression,
  consequent: TsExpression,
  alternate: TsExpression,
): TsExpression {
  const clauses = [
    formatOperand(condition, "??"),
    `? ${formatOperand(consequent, "??")}`,
    `: ${alternate.text}`,
  ];
  const line = clauses.join(" ");
  return createTsExpression(
    line.length <= MAX_INLINE_WIDTH + 15
      ? line
      : `${clauses[0]}\n${indentLines(clauses.slice(1).join("\n"))}`,
    "?:",
  );
}

/** Concatenates strings and expressions as a template literal. */
export function emitTemplateLiteral(segments: readonly (string | TsExpression)[]): TsExpression {
  const escapeText = (text: string): string =>
    JSON.stringify(text)
      .slice(1, -1)
      .replaceAll(/\\"|\\.|[`$]/g, (match) => TEMPLATE_ESCAPES.get(match) ?? match);
  return createTsExpression(
    `\`${segments.map((segment) => (typeof segment === "string" ? escapeText(segment) : `\${${segment.text}}`)).join("")}\``,
  );
}

const TEMPLATE_ESCAPES = new Map([
  ['\\"', '"'],
  ["`", "\\`"],
  ["$", "\\$"],
]);

export function formatMemberAccess(target: string, key: string): string {
  return IDENTIFIER_PATTERN.test(key) ? `${target}.${key}` : `${target}[${JSON.stringify(key)}]`;
}

/**
 * Formats an object literal's key. `__proto__` is computed, as it would otherwise set the
 * prototype.
 */
export function formatPropertyKey(key: string): string {
  if (key === "__proto__") return '["__proto__"]';
  return IDENTIFIER_PATTERN.test(key) ? key : JSON.stringify(key);
}

export function emitObjectLiteral(
  entries: readonly (readonly [key: string, value: TsExpression])[],
): TsExpression {
  const members = entries.map(([key, { text }]) =>
    key === text && IDENTIFIER_PATTERN.test(key) ? key : `${key}: ${text}`,
  );
  return members.length === 0 ? createTsExpression("{}") : emitDelimitedList("{ ", members, " }");
}

export function emitArrayLiteral(items: readonly TsExpression[]): TsExpression {
  return emitDelimitedList(
    "[",
    items.map((item) => item.text),
    "]",
  );
}

function emitDelimitedList(
  openDelimiter: string,
  elements: readonly string[],
  closeDelimiter: string,
): TsExpression {
  const line = openDelimiter + elements.join(", ") + closeDelimiter;
  if (line.length <= MAX_INLINE_WIDTH && !line.includes("\n")) return createTsExpression(line);
  return createTsExpression(
    `${openDelimiter.trim()}\n${elements.map((element) => `${indentLines(element)},\n`).join("")}${closeDelimiter.trim()}`,
  );
}

export function emitLiteral(value: string | number | boolean | null): TsExpression {
  return createTsExpression(
    JSON.stringify(value),
    typeof value === "number" && value < 0 ? "!" : ".",
  );
}

function indentLines(text: string): string {
  return text.replaceAll(/(^|\n)(?=[^\n])/g, "$1  ");
}

export function formatBlock(statements: readonly string[]): string {
  return statements.length === 0 ? "{}" : `{\n${indentLines(joinStatements(statements))}\n}`;
}

/** Joins `statements`, with a blank line around each multi-line statement. */
function joinStatements(statements: readonly string[]): string {
  return statements
    .map((text, index) => {
      const previousStatement = statements[index - 1];
      if (previousStatement === undefined) return text;
      return `${text.includes("\n") || previousStatement.includes("\n") ? "\n\n" : "\n"}${text}`;
    })
    .join("");
}

/** Formats user `text` as a line comment that it cannot terminate or turn into a directive. */
export function formatComment(text: string): string {
  return `// ${text.replaceAll(/\s+/g, " ").replaceAll("@ts-", "ts-").trim()}`;
}
