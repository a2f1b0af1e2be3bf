import type { ASTNode } from "@marcbachmann/cel-js";
import { suggestName } from "../../problem";
import type { ExpressionScope, ValueType } from "../scope";
import { formatExcerpt, type ExpressionDiagnostic, type Span } from "../span";
import {
  ANY_TYPE,
  BOOLEAN_TYPE,
  INTEGER_TYPE,
  createListType,
  canBeFamily,
  EMPTY_ITEM_TYPE,
  NULL_TYPE,
  NUMBER_TYPE,
  STRING_TYPE,
  unifyTypes,
  type TypeFamily,
} from "../value-type";
import { checkFunctionCall, checkMethodCall } from "./calls";
import { createTerm, type CheckContext } from "./check-context";
import {
  findStaticTypeMismatch,
  findInvalidEnumLiteral,
  type UnlocatedDiagnostic,
} from "./assignability";
import { checkIndex, checkMember, getMembers } from "./members";
import { checkBinary, getOperandTypes } from "./operators";
import { MAX_EXPRESSION_DEPTH, parseExpression, createComplexityDiagnostic } from "./parse";
import type { LocalVariable, Term } from "./term";

export interface ExpressionCheckResult {
  readonly term: Term;
  readonly diagnostics: readonly ExpressionDiagnostic[];
}

const TYPE_NAMES: ReadonlyMap<string, TypeFamily> = new Map([
  ["null_type", "null"],
  ["bool", "boolean"],
  ["int", "number"],
  ["double", "number"],
  ["string", "string"],
  ["list", "list"],
  ["map", "map"],
]);

/** Parses an expression and finds all of its problems. */
export function checkExpression(
  text: string,
  scope: ExpressionScope,
  expectedType: ValueType = ANY_TYPE,
): ExpressionCheckResult {
  const checker = new ExpressionChecker(text, scope);
  const syntaxTree = parseExpression(text);
  const term =
    "op" in syntaxTree
      ? checker.expectType(checker.checkNode(syntaxTree), expectedType)
      : checker.reportProblem(syntaxTree, syntaxTree);
  return { term, diagnostics: checker.diagnostics };
}

class ExpressionChecker implements CheckContext {
  readonly diagnostics: ExpressionDiagnostic[] = [];
  readonly text: string;
  readonly scope: ExpressionScope;
  readonly #locals: LocalVariable[] = [];
  #slotCount = 0;
  #depth = 0;
  #hasDepthError = false;

  constructor(text: string, scope: ExpressionScope) {
    this.text = text;
    this.scope = scope;
  }

  checkNode(node: ASTNode): Term {
    if (this.#depth === MAX_EXPRESSION_DEPTH) {
      if (!this.#hasDepthError) this.diagnostics.push(createComplexityDiagnostic());
      this.#hasDepthError = true;
      return createTerm(node, ANY_TYPE, { form: "invalid", children: [] });
    }
    this.#depth++;
    const term = this.#buildTerm(node);
    this.#depth--;
    return term;
  }

  withLocal<T>(
    name: ASTNode & { op: "id" },
    type: ValueType,
    checkBody: (localVariable: LocalVariable) => T,
  ): T {
    const localVariable = {
      name: name.args,
      type,
      slot: this.#slotCount++,
      start: name.start,
      end: name.end,
    };
    this.#locals.push(localVariable);
    const result = checkBody(localVariable);
    this.#locals.pop();
    return result;
  }

  reportProblem(span: Span, problem: UnlocatedDiagnostic, ...subterms: Term[]): Term {
    this.diagnostics.push({ ...problem, start: span.start, end: span.end });
    return createTerm(span, ANY_TYPE, { form: "invalid", children: subterms });
  }

  expectType(term: Term, type: ValueType): Term {
    const problem =
      findStaticTypeMismatch(formatExcerpt(this.text, term), term.type, type) ??
      findInvalidEnumLiteral(term, type);
    const isUnquotedString =
      term.form === "literal" && typeof term.value === "number" && canBeFamily(type, "string");
    if (problem)
      this.reportProblem(
        term,
        isUnquotedString ? { ...problem, fix: "Put it in quotes." } : problem,
      );
    return term;
  }

  #buildTerm(node: ASTNode): Term {
    switch (node.op) {
      case "value":
        return this.#checkLiteral(node, node.args);
      case "id":
        return this.#checkName(node, node.args);
      case ".":
      case ".?":
        return checkMember(this, node, this.checkNode(node.args[0]), node.args[1]);
      case "[]":
      case "[?]":
        return checkIndex(this, node, this.checkNode(node.args[0]), this.checkNode(node.args[1]));
      case "call":
        return checkFunctionCall(this, node, ...node.args);
      case "rcall":
        return checkMethodCall(this, node);
      case "list": {
        const items = node.args.map((item) => this.checkNode(item));
        return createTerm(node, createListType(getCommonType(items)), { form: "list", items });
      }
      case "map":
        return this.#checkMap(node, node.args);
      case "?:": {
        const condition = this.expectType(this.checkNode(node.args[0]), BOOLEAN_TYPE);
        const [consequent, alternate] = [
          this.checkNode(node.args[1]),
          this.checkNode(node.args[2]),
        ];
        return createTerm(node, getCommonType([consequent, alternate]), {
          form: "choice",
          test: condition,
          consequent,
          alternate,
        });
      }
      case "!_": {
        const operand = this.expectType(this.checkNode(node.args), BOOLEAN_TYPE);
        return createTerm(node, BOOLEAN_TYPE, { form: "unary", operator: "!", operand });
      }
      case "-_": {
        const operand = this.expectType(this.checkNode(node.args), NUMBER_TYPE);
        if (operand.form === "literal" && typeof operand.value === "number") {
          return this.#checkLiteral(node, 0 - operand.value);
        }
        return createTerm(node, operand.type, { form: "unary", operator: "-", operand });
      }
      default: {
        const [leftNode, rightNode] = node.args;
        return checkBinary(
          this,
          node,
          node.op,
          this.#checkOperand(leftNode, rightNode),
          this.#checkOperand(rightNode, leftNode),
        );
      }
    }
  }

  /** Standard CEL compares `type(x)` with a bare name, such as `string`. */
  #checkOperand(node: ASTNode, otherOperand: ASTNode): Term {
    const isComparedWithType =
      node.op === "id" && otherOperand.op === "call" && otherOperand.args[0] === "type";
    const name = isComparedWithType ? TYPE_NAMES.get(node.args) : undefined;
    return name ? this.#checkLiteral(node, name) : this.checkNode(node);
  }

  #checkLiteral(span: Span, rawValue: (ASTNode & { op: "value" })["args"]): Term {
    if (rawValue === null) return createTerm(span, NULL_TYPE, { form: "literal", value: null });
    if (typeof rawValue === "string")
      return createTerm(span, STRING_TYPE, { form: "literal", value: rawValue });
    if (typeof rawValue === "boolean")
      return createTerm(span, BOOLEAN_TYPE, { form: "literal", value: rawValue });
    if (rawValue instanceof Uint8Array) {
      const message = "Bytes literals are not supported.";
      return this.reportProblem(span, {
        code: "expression-syntax",
        message,
        fix: "Remove the b prefix.",
      });
    }
    const value = Number(rawValue);
    const isInteger = Number.isSafeInteger(value);
    if (isInteger || typeof rawValue === "number") {
      return createTerm(span, isInteger ? INTEGER_TYPE : NUMBER_TYPE, { form: "literal", value });
    }
    const message = `${formatExcerpt(this.text, span)} is outside the safe integer range.`;
    return this.reportProblem(span, {
      code: "expression-syntax",
      message,
      fix: "Put it in quotes to make it a string.",
    });
  }

  #checkName(span: Span, name: string): Term {
    const { names, kinds } = this.scope;
    const localVariable = this.#locals.findLast((variable) => variable.name === name);
    if (localVariable)
      return createTerm(span, localVariable.type, { form: "local", local: localVariable });
    const type = names.get(name);
    if (type) return createTerm(span, type, { form: "name", name });
    if (kinds.has(name)) {
      return createTerm(span, createListType({ type: "object", kind: name }), {
        form: "kind",
        kind: name,
      });
    }
    const namesInScope = [
      ...this.#locals.map((variable) => variable.name),
      ...names.keys(),
      ...kinds.keys(),
    ];
    const fix = this.#suggestOwner(name) ?? suggestName(name, namesInScope);
    return this.reportProblem(span, {
      code: "unknown-name",
      message: `${name} is not defined here.`,
      fix,
    });
  }

  /** Suggests `self.total` for `total`, if a name in scope has `memberName`. */
  #suggestOwner(memberName: string): string | undefined {
    const localEntries = this.#locals.map(({ name, type }) => [name, type] as const).reverse();
    const ownerEntry = [...localEntries, ...this.scope.names].find(([, type]) =>
      getMembers(type, this.scope.kinds).has(memberName),
    );
    return ownerEntry && `Did you mean ${ownerEntry[0]}.${memberName}?`;
  }

  #checkMap(span: Span, entryNodes: readonly (readonly [ASTNode, ASTNode])[]): Term {
    const props = new Map<string, ValueType>();
    const entries = entryNodes.map(([keyNode, valueNode]) => {
      const [key, value] = [this.#checkKey(keyNode), this.checkNode(valueNode)];
      if (key.form === "literal" && typeof key.value === "string") {
        const message = `Duplicate map key \`${key.value}\`.`;
        if (props.has(key.value)) this.reportProblem(key, { code: "expression-syntax", message });
        props.set(key.value, value.type);
      }
      return [key, value] as const;
    });
    const type: ValueType = props.size === entries.length ? { type: "props", props } : ANY_TYPE;
    return createTerm(span, type, { form: "map", entries });
  }

  #checkKey(node: ASTNode): Term {
    const key = this.checkNode(node);
    if (key.form === "invalid" && node.op === "id") {
      this.diagnostics.push({
        ...this.diagnostics.pop()!,
        fix: `Put the key in quotes: '${node.args}'.`,
      });
    }
    return canBeFamily(key.type, "number", "boolean") ? key : this.expectType(key, STRING_TYPE);
  }
}

function getCommonType(terms: readonly Term[]): ValueType {
  return getOperandTypes(terms).reduce(unifyTypes, EMPTY_ITEM_TYPE);
}
