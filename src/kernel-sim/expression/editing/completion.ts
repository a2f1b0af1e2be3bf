import { BUILTINS } from "../builtins";
import { acceptsType } from "../builtins/builtin";
import { MACROS } from "../builtins/macros";
import { checkExpression } from "../check/checker";
import { getMembers } from "../check/members";
import { collectTerms, type Term } from "../check/term";
import type { ExpressionScope } from "../scope";
import type { Span } from "../span";
import { describeValueType, getItemType, canBeFamily } from "../value-type";

export interface ExpressionCompletion {
  readonly label: string;
  /** The text that replaces the span. For a call with arguments, it ends with `(`. */
  readonly insert: string;
  readonly category: "name" | "kind" | "prop" | "derived" | "link" | "function" | "method";
  /** The type, or a function's usage. */
  readonly detail: string;
  readonly description?: string | undefined;
}

/** The completions for the span, which is the word around the cursor. */
export interface ExpressionCompletionList extends Span {
  readonly items: readonly ExpressionCompletion[];
}

const CURSOR_PLACEHOLDER = "__cursor__";
const TOKEN_PATTERN = /'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|\/\/.*\n|\/\/|['"()[\]{}?:,]/g;

/** Returns the completions at `offset` whose label contains the typed prefix. */
export function completeExpression(
  text: string,
  offset: number,
  scope: ExpressionScope,
): ExpressionCompletionList {
  let startOffset = offset;
  while (startOffset > 0 && /\w/.test(text.charAt(startOffset - 1))) startOffset--;
  const endOffset = offset + /^\w*/.exec(text.slice(offset))![0].length;
  const prefix = text.slice(startOffset, offset).toLowerCase();
  const closingText = getClosingText(text.slice(0, startOffset));
  if (closingText === undefined || /^\d/.test(prefix))
    return { start: startOffset, end: endOffset, items: [] };

  // Truncate the text at the cursor and close its brackets, so that it can be type-checked.
  const terms = collectTerms(
    checkExpression(text.slice(0, startOffset) + CURSOR_PLACEHOLDER + closingText, scope).term,
  );
  const cursor = terms.find((term) => term.form === "invalid" && term.start === startOffset);
  const receiver = cursor?.form === "invalid" ? cursor.children[0] : undefined;
  const isAfterDot = text.slice(0, startOffset).trimEnd().endsWith(".");
  const candidateCompletions = isAfterDot
    ? receiver
      ? getMemberCompletions(receiver, scope)
      : []
    : getNameCompletions(terms, startOffset, scope);
  const getMatchIndex = ({ label }: ExpressionCompletion): number =>
    label.toLowerCase().indexOf(prefix);
  const items = candidateCompletions.filter((item) => getMatchIndex(item) >= 0);
  return {
    start: startOffset,
    end: endOffset,
    items: items.sort((a, b) => Math.sign(getMatchIndex(a)) - Math.sign(getMatchIndex(b))),
  };
}

/** Returns the suffix that makes `text` parse; `undefined` inside a string or a comment. */
function getClosingText(text: string): string | undefined {
  const NULL_BRANCH = ": null";
  const pendingClosers: string[] = [];
  for (const [token] of text.matchAll(TOKEN_PATTERN)) {
    if (token === "'" || token === '"' || token === "//") return undefined;
    if (token === "(") pendingClosers.push(")");
    else if (token === "[") pendingClosers.push("]");
    else if (token === "{") pendingClosers.push("}", NULL_BRANCH);
    else if (token === "?" || (token === "," && pendingClosers.at(-1) === "}"))
      pendingClosers.push(NULL_BRANCH);
    else if (token === ":") pendingClosers.pop();
    else if (")]}".includes(token))
      pendingClosers.length = Math.max(0, pendingClosers.lastIndexOf(token));
  }
  return pendingClosers.reverse().join("");
}

function getNameCompletions(
  terms: readonly Term[],
  offset: number,
  { names, kinds }: ExpressionScope,
): ExpressionCompletion[] {
  const locals = terms.flatMap((term) =>
    (term.form === "loop" || term.form === "bind") && term.local.end <= offset && offset < term.end
      ? [[term.local.name, term.local.type] as const]
      : [],
  );
  const visibleNames = [...new Map([...names, ...locals])].reverse();
  return [
    ...visibleNames.map(([name, type]) =>
      createWordCompletion(name, "name", describeValueType(type)),
    ),
    ...[...kinds.values()].map(({ name, description }) =>
      createWordCompletion(name, "kind", `list of ${name}`, description),
    ),
    ...[...BUILTINS.values()]
      .filter(({ style }) => style !== "method")
      .map((callable) => createCallCompletion(callable, "function")),
    createCallCompletion(
      { name: "has", usage: "has(x.name)", description: "Whether it has a value." },
      "function",
    ),
  ];
}

function getMemberCompletions(receiver: Term, { kinds }: ExpressionScope): ExpressionCompletion[] {
  const { type } = receiver;
  const memberCompletions = [...getMembers(type, kinds)].map(
    ([name, { route, type: memberType, description }]) => {
      const category =
        route === "follow" ? "link" : route === "id" || route === "key" ? "prop" : route;
      return createWordCompletion(name, category, describeValueType(memberType), description);
    },
  );
  const isDate = type.type === "date" || type.type === "datetime";
  const builtins = [...BUILTINS.values()].filter(
    ({ style, usage, params: [receiverFamilies], itemFamilies }) =>
      style !== "function" &&
      acceptsType(receiverFamilies!, type) &&
      (itemFamilies === undefined || acceptsType(itemFamilies, getItemType(type))) &&
      (isDate || !usage.startsWith("date.")),
  );
  const lookupMethods =
    receiver.form === "kind"
      ? [
          {
            name: "get",
            usage: `${receiver.kind}.get(id)`,
            description: "The object with that id.",
          },
          {
            name: "find",
            usage: `${receiver.kind}.find(id)`,
            description: "The object with that id, or null.",
          },
        ]
      : [];
  const methods = [
    ...(canBeFamily(type, "list") ? MACROS.values() : []),
    ...lookupMethods,
    ...builtins,
  ];
  return [
    ...memberCompletions,
    ...methods.map((callable) => createCallCompletion(callable, "method")),
  ];
}

function createWordCompletion(
  label: string,
  category: ExpressionCompletion["category"],
  detail: string,
  description?: string,
): ExpressionCompletion {
  return { label, insert: label, category, detail, description };
}

function createCallCompletion(
  { name, usage, description }: { name: string; usage: string; description: string },
  category: "function" | "method",
): ExpressionCompletion {
  const hasNoArguments = usage.endsWith("()") || (category === "method" && name === "size");
  return {
    label: name,
    insert: hasNoArguments ? `${name}()` : `${name}(`,
    category,
    detail: usage,
    description,
  };
}
