import {
  getTypeFamily,
  getItemType,
  getChildTerms,
  type Definitions,
  type LocalVariable,
  type Term,
  type TermByForm,
} from "../../kernel-sim";
import { emitCall } from "./builtins";
import type { FunctionFile } from "./function-file";
import { NarrowingTracker } from "./narrowing";
import {
  emitNullableLookup,
  emitSysCall,
  emitFollow,
  emitMember,
  emitUntypedKey,
  emitFreshValue,
} from "./objects";
import { emitBinary, emitEquality } from "./operators";
import { GUARD_BY_FAMILY } from "./helper-sources";
import {
  emitArrowFunction,
  emitCallExpression,
  emitConditional,
  createTsExpression,
  formatPropertyKey,
  emitArrayLiteral,
  emitLiteral,
  emitMethodCall,
  emitObjectLiteral,
  formatOperand,
  type TsExpression,
} from "./syntax";
import type { MutationAnalysis } from "./mutation-analysis";
import { UnconvertibleError, type EmitContext } from "./emit-context";

const SYS_METHOD_BY_NAME = new Map([
  ["now", "now"],
  ["today", "today"],
  ["principal", "whoami"],
]);

/** Emits checked expressions as TypeScript. */
export class ExpressionEmitter implements EmitContext {
  readonly file: FunctionFile;
  readonly kinds: Definitions["kinds"];
  readonly mutations: MutationAnalysis;
  readonly narrowing = new NarrowingTracker();
  /** Names whose objects no step has changed since they were read. */
  readonly freshNames = new Set<string>(["input"]);
  readonly #freshLocals = new Set<LocalVariable>();

  constructor(file: FunctionFile, kinds: Definitions["kinds"], mutations: MutationAnalysis) {
    this.file = file;
    this.kinds = kinds;
    this.mutations = mutations;
  }

  isFresh(term: Term): boolean {
    if (!this.mutations.containsMutableObject(term.type)) return true;
    if (term.form === "name") return this.freshNames.has(term.name);
    if (term.form === "local") return this.#freshLocals.has(term.local);
    if (term.form === "member" && term.route === "link") return true;
    return getChildTerms(term).every((child) => this.isFresh(child));
  }

  emitRequired(term: Term, family?: keyof typeof GUARD_BY_FAMILY): TsExpression {
    const value = this.emitTerm(term);
    if (term.type.type === "json" && family)
      return this.file.callHelper(GUARD_BY_FAMILY[family], value);
    if (!term.type.optional) return value;
    // JavaScript throws on a member of `null`, but silently adds and compares `null`.
    const termFamily = getTypeFamily(term.type);
    return termFamily === "number" || termFamily === "string" || termFamily === "boolean"
      ? this.file.callHelper(GUARD_BY_FAMILY[termFamily], value)
      : createTsExpression(`${formatOperand(value)}!`);
  }

  emitTerm(term: Term): TsExpression {
    const isTypeErased =
      (term.form === "list" ? getItemType(term.type) : term.type).type === "json" &&
      ["list", "map", "choice"].includes(term.form);
    if (
      isTypeErased &&
      getChildTerms(term).some((child) => this.mutations.containsMutableObject(child.type))
    ) {
      throw new UnconvertibleError(
        term,
        "it mixes objects that the recipe changes with values of other types",
      );
    }
    const { file } = this;
    switch (term.form) {
      case "literal":
        return emitLiteral(term.value);
      case "name": {
        const sysMethod = SYS_METHOD_BY_NAME.get(term.name);
        if (sysMethod) return emitCallExpression(`${file.importSdkName("sys")}.${sysMethod}`);
        return createTsExpression(
          term.name === "input" ? "input" : file.getVariableName(term.name),
        );
      }
      case "local":
        return createTsExpression(file.getVariableName(term.local.name));
      case "kind":
        return emitSysCall(this, term.kind, "list");
      case "lookup":
        if (term.method === "find" && term.id.type.optional)
          return emitNullableLookup(this, term.kind, "find", this.emitTerm(term.id));
        return emitSysCall(this, term.kind, term.method, this.emitRequired(term.id, "string"));
      case "member":
        return emitMember(this, term);
      case "follow":
        return emitFollow(this, term);
      case "has": {
        const { member } = term;
        if (member.form !== "member" || member.receiver.type.type !== "json") {
          const nullLiteral: Term = {
            ...term,
            form: "literal",
            value: null,
            type: { type: "null" },
          };
          return emitEquality(this, member, "!=", nullLiteral);
        }
        return file.callHelper("hasKey", this.emitTerm(member.receiver), emitLiteral(member.name));
      }
      case "index":
        return this.#emitIndex(term);
      case "list":
        return emitArrayLiteral(term.items.map((item) => this.emitTerm(item)));
      case "map":
        return emitObjectLiteral(
          term.entries.map(([key, value]) => [this.#emitKey(key), this.emitTerm(value)]),
        );
      case "unary": {
        const value = this.emitRequired(term.operand, term.operator === "!" ? "boolean" : "number");
        return createTsExpression(term.operator + formatOperand(value), "!");
      }
      case "binary":
        return emitBinary(this, term);
      case "choice":
        return emitConditional(
          this.emitRequired(term.test, "boolean"),
          this.emitTerm(term.consequent),
          this.emitTerm(term.alternate),
        );
      case "call":
        return emitCall(this, term);
      case "loop":
        return this.#emitLoop(term);
      case "bind": {
        const value = this.emitTerm(term.value);
        const body = emitArrowFunction(
          this.#declareLocal(term.local, term.value),
          this.emitTerm(term.body),
        );
        return emitCallExpression(`(${body.text})`, value);
      }
      case "invalid":
        throw new UnconvertibleError(term, "it is invalid");
    }
  }

  #emitKey(key: Term): string {
    return key.form === "literal"
      ? formatPropertyKey(String(key.value))
      : `[String(${this.emitRequired(key).text})]`;
  }

  #emitIndex({ receiver, index }: TermByForm<"index">): TsExpression {
    if (receiver.type.type === "list")
      return this.file.callHelper(
        "getItem",
        this.emitRequired(receiver),
        this.emitRequired(index, "number"),
      );
    if (receiver.type.type === "json")
      return emitUntypedKey(this, receiver, this.emitRequired(index));
    return this.file.callHelper(
      "getEntry",
      this.emitRequired(receiver),
      this.emitRequired(index, "string"),
    );
  }

  #declareLocal(localVariable: LocalVariable, source: Term): string {
    if (this.isFresh(source)) this.#freshLocals.add(localVariable);
    return this.file.getVariableName(localVariable.name);
  }

  #emitItems(iterableTerm: Term): TsExpression {
    if (iterableTerm.type.type === "json")
      return this.file.callHelper("getItemsOrKeys", this.emitTerm(iterableTerm));
    return iterableTerm.type.type === "props"
      ? emitCallExpression("Object.keys", this.emitRequired(iterableTerm))
      : this.emitRequired(iterableTerm);
  }

  #emitLoop(term: TermByForm<"loop">): TsExpression {
    const { macro, range, local, body } = term;
    const items = this.#emitItems(range);
    const name = this.#declareLocal(local, range);
    const emitPredicate = (): TsExpression =>
      emitArrowFunction(name, this.emitRequired(body, "boolean"));
    switch (macro.name) {
      case "filter":
        return emitMethodCall(items, "filter", emitPredicate());
      case "exists":
        return emitMethodCall(items, "some", emitPredicate());
      case "all":
        return emitMethodCall(items, "every", emitPredicate());
      case "exists_one":
        return createTsExpression(
          `${emitMethodCall(items, "filter", emitPredicate()).text}.length === 1`,
          "===",
        );
      case "map":
        return emitMethodCall(items, "map", emitArrowFunction(name, this.emitTerm(body)));
      case "sortBy":
      case "groupBy":
        return this.file.callHelper(
          macro.name,
          items,
          emitArrowFunction(name, emitFreshValue(this, body)),
        );
      default:
        throw new UnconvertibleError(term, `${macro.name} has no exact TypeScript equivalent`);
    }
  }
}
