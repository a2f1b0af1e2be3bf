import { findFreeLocals, type LocalVariable, type Term, type TermByForm } from "../check/term";
import type { ExpressionScope } from "../scope";
import { compileCall } from "./calls";
import { toBooleanEvaluator, createValueTypeError, type CompileContext } from "./compile-context";
import { ExpressionError, type Evaluator } from "./evaluation-frame";
import { compileLoop } from "./loops";
import { compileFollow, compileHas, compileIndex, compileMember, toMapKey } from "./members";
import { compileBinary } from "./operators";

/** Compiles a checked term to closures, as the page's Content-Security-Policy forbids `eval`. */
export class ExpressionCompiler implements CompileContext {
  readonly text: string;
  readonly kinds: ExpressionScope["kinds"];
  /** The variable of the innermost loop around the term being compiled. */
  #loopVariable: LocalVariable | undefined;

  constructor(text: string, kinds: ExpressionScope["kinds"]) {
    this.text = text;
    this.kinds = kinds;
  }

  compileTerm(term: Term): Evaluator {
    const isExpensive =
      ["loop", "call", "list", "map", "follow"].includes(term.form) ||
      (term.form === "member" && term.route === "link");
    const invariantSlots = isExpensive ? this.findInvariantSlots(term) : undefined;
    if (invariantSlots === undefined) return this.#buildEvaluator(term);
    const evaluator = this.#withLoopVariable(undefined, () => this.#buildEvaluator(term));
    return (frame) => frame.memoizeValue(evaluator, invariantSlots, evaluator);
  }

  compileLoopBody(term: Term, loopVariable: LocalVariable): Evaluator {
    return this.#withLoopVariable(loopVariable, () => this.compileTerm(term));
  }

  findInvariantSlots(term: Term): number[] | undefined {
    if (this.#loopVariable === undefined) return undefined;
    const freeLocals = findFreeLocals(term);
    return freeLocals.has(this.#loopVariable) ? undefined : [...freeLocals].map(({ slot }) => slot);
  }

  #withLoopVariable(
    loopVariable: LocalVariable | undefined,
    buildEvaluator: () => Evaluator,
  ): Evaluator {
    const outerVariable = this.#loopVariable;
    this.#loopVariable = loopVariable;
    const evaluator = buildEvaluator();
    this.#loopVariable = outerVariable;
    return evaluator;
  }

  #buildEvaluator(term: Term): Evaluator {
    const { text } = this;
    switch (term.form) {
      case "literal": {
        const { value } = term;
        return () => value;
      }
      case "name": {
        const { name } = term;
        if (name === "today" || name === "now") return (frame) => frame.objects[name]();
        return (frame) => frame.bindings[name] ?? null;
      }
      case "local": {
        const { slot } = term.local;
        return (frame) => frame.locals[slot]!;
      }
      case "kind":
        return (frame) => frame.objects.listAll(term.kind);
      case "lookup": {
        const evaluator = this.compileTerm(term.id);
        return (frame) => {
          const id = evaluator(frame);
          if (typeof id === "string") return frame.objects[term.method](term.kind, id);
          if (id === null && term.method === "find") return null;
          throw createValueTypeError(text, term.id, id, ["string"]);
        };
      }
      case "member":
        return compileMember(this, term);
      case "follow":
        return compileFollow(this, term);
      case "has":
        return compileHas(this, term);
      case "index":
        return compileIndex(this, term);
      case "list": {
        const items = term.items.map((item) => this.compileTerm(item));
        return (frame) => {
          frame.reserveList(items.length);
          return items.map((evaluateItem) => evaluateItem(frame));
        };
      }
      case "map":
        return this.#compileMap(term);
      case "unary":
        return this.#compileUnary(term);
      case "binary":
        return compileBinary(this, term);
      case "choice": {
        const evaluateTest = toBooleanEvaluator(text, term.test, this.compileTerm(term.test));
        const [evaluateConsequent, evaluateAlternate] = [
          this.compileTerm(term.consequent),
          this.compileTerm(term.alternate),
        ];
        return (frame) =>
          evaluateTest(frame) ? evaluateConsequent(frame) : evaluateAlternate(frame);
      }
      case "call":
        return compileCall(this, term);
      case "loop":
        return compileLoop(this, term);
      case "bind": {
        const [evaluateValue, evaluateBody] = [
          this.compileTerm(term.value),
          this.compileTerm(term.body),
        ];
        return (frame) => {
          frame.locals[term.local.slot] = evaluateValue(frame);
          return evaluateBody(frame);
        };
      }
      case "invalid":
        throw new Error("An expression with problems cannot be compiled.");
    }
  }

  #compileUnary({ operator, operand }: TermByForm<"unary">): Evaluator {
    const evaluator = this.compileTerm(operand);
    if (operator === "!") {
      const evaluateTest = toBooleanEvaluator(this.text, operand, evaluator);
      return (frame) => !evaluateTest(frame);
    }
    return (frame) => {
      const value = evaluator(frame);
      if (typeof value !== "number")
        throw createValueTypeError(this.text, operand, value, ["number"]);
      return 0 - value;
    };
  }

  #compileMap(term: TermByForm<"map">): Evaluator {
    const entries = term.entries.map(([key, value]) => ({
      term: key,
      key: this.compileTerm(key),
      value: this.compileTerm(value),
    }));
    const hasStaticKeys = term.type.type === "props";
    return (frame) => {
      frame.reserveList(entries.length * 2);
      const mapValue = Object.fromEntries(
        entries.map((entry) => [
          toMapKey(this.text, entry.term, entry.key(frame)),
          entry.value(frame),
        ]),
      );
      if (hasStaticKeys || Object.keys(mapValue).length === entries.length) return mapValue;
      throw new ExpressionError(term, "The map has a duplicate key.");
    };
  }
}
