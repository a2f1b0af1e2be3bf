import { Environment, ParseError, type ASTNode } from "@marcbachmann/cel-js";
import type { ExpressionDiagnostic } from "../span";

const MAX_EXPRESSION_LENGTH = 20_000;
export const MAX_EXPRESSION_DEPTH = 200;

const TOKEN_LABELS: Readonly<Record<string, string>> = {
  RPAREN: "a closing )",
  RBRACKET: "a closing ]",
  RBRACE: "a closing }",
  COLON: "a colon",
  IDENTIFIER: "an identifier",
};

/** Fix hints for syntax from other languages, keyed by the text at which parsing stopped. */
const SYNTAX_HINTS: readonly (readonly [RegExp, string])[] = [
  [/^=>/, "Declare the loop variable first, as in list.filter(x, x > 1)."],
  [/^=/, "Compare with == or !=."],
  [/^(&|and\b)/i, "Write && for and."],
  [/^(\||or\b)/i, "Write || for or."],
  [/^[`‘’“”]/, "Use straight quotes for strings, and concatenate with +."],
  [/^[?.]/, "Test for null first, as in x != null ? x.name : ''."],
];

let parser: Environment | undefined;

export function parseExpression(text: string): ASTNode | ExpressionDiagnostic {
  if (text.length > MAX_EXPRESSION_LENGTH) {
    return createComplexityDiagnostic(`is over ${MAX_EXPRESSION_LENGTH} characters long`);
  }
  parser ??= new Environment({
    limits: { maxDepth: MAX_EXPRESSION_DEPTH, maxListElements: MAX_EXPRESSION_LENGTH },
  });
  try {
    return parser.parse(text).ast;
  } catch (error) {
    // The parser does not count a sequence of unary operators (`!!!…`) towards `maxDepth`.
    if (error instanceof RangeError) return createComplexityDiagnostic();
    if (error instanceof ParseError) return toSyntaxDiagnostic(error, text);
    throw error;
  }
}

/** Whether `name` is an identifier and not a reserved word, so that it can be bound. */
export function isIdentifier(name: string): boolean {
  const syntaxTree = parseExpression(name);
  return "op" in syntaxTree && syntaxTree.op === "id" && syntaxTree.args === name;
}

export function createComplexityDiagnostic(
  reason = `nests over ${MAX_EXPRESSION_DEPTH} levels deep`,
): ExpressionDiagnostic {
  return {
    code: "expression-too-complex",
    message: `The expression ${reason}.`,
    fix: "Split it into derived props or let steps, or write a Function.",
    start: 0,
    end: 1,
  };
}

function toSyntaxDiagnostic(error: ParseError, text: string): ExpressionDiagnostic {
  if (error.code === "limit_exceeded") {
    return error.summary.includes("maxDepth")
      ? createComplexityDiagnostic()
      : createComplexityDiagnostic("has too many elements");
  }
  const startOffset = Math.min(error.range?.start ?? 0, text.length);
  const endOffset = Math.max(startOffset, Math.min(error.range?.end ?? startOffset, text.length));
  const tokenText = text.slice(startOffset, Math.min(endOffset, startOffset + 40));
  const createDiagnostic = (message: string, fix?: string): ExpressionDiagnostic => ({
    code: "expression-syntax",
    message,
    ...(fix && { fix }),
    start: startOffset,
    end: endOffset,
  });
  const isAfterNot = /\bnot\s+$/i.test(text.slice(Math.max(0, startOffset - 20), startOffset));
  const hint = isAfterNot
    ? "Write ! for not."
    : SYNTAX_HINTS.find(([pattern]) => pattern.test(text.slice(startOffset)))?.[1];
  switch (error.code) {
    case "reserved_identifier":
      return createDiagnostic(`${tokenText} is a reserved word.`, "Choose another name.");
    case "invalid_macro_argument":
      return createDiagnostic(
        "Expected a loop variable name.",
        "For example: list.filter(x, x > 1).",
      );
    case "invalid_escape_sequence":
      return createDiagnostic(
        `${error.summary}.`,
        "Double the backslash, or use a raw string: r'\\d+'.",
      );
    case "expected_token": {
      const expectedLabel =
        TOKEN_LABELS[/^Expected (\w+)/.exec(error.summary)?.[1] ?? ""] ?? "another token";
      return createDiagnostic(
        `Expected ${expectedLabel}, but found ${tokenText || "the end"}.`,
        hint,
      );
    }
    case "unexpected_token":
    case "unexpected_character":
      if (text.trim() === "") return createDiagnostic("The expression is empty.");
      if (text.slice(0, endOffset).trim() === "=")
        return createDiagnostic(
          "= is not expected here.",
          "Remove the =: this field is already an expression.",
        );
      return createDiagnostic(
        tokenText ? `${tokenText} is not expected here.` : "The expression ends unexpectedly.",
        hint,
      );
    default:
      return createDiagnostic(`${error.summary}.`);
  }
}
