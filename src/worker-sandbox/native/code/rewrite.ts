import { originalPositionFor, TraceMap } from "@jridgewell/trace-mapping";
import type { CallExpression, NewExpression, Node } from "acorn";
import { simple } from "acorn-walk";
import MagicString from "magic-string";
import type { GuestModule } from "../../../languages/typescript/transpile";
import { ENGINE_ERRORS } from "../execution-guard";

const GUARD_PREFIX = "{if($watch.ended)throw void 0;try{";
const GUARD_SUFFIX = "}catch($thrown){throw $watch.checkThrown($thrown)}}";

/**
 * A module's code with calls to `$watch` (an `ExecutionGuard`) and `$pow` inserted. Line numbers
 * are preserved.
 */
export class RewrittenModule {
  readonly code: string;
  readonly #text: MagicString;
  #sourceMap: TraceMap | undefined;

  constructor(module: GuestModule) {
    this.#text = insertGuards(module);
    this.code = `${GUARD_PREFIX}${this.#text.toString()}\n${GUARD_SUFFIX}`;
  }

  /** Maps a position in `code` to its column in the original module code. Both are 1-based. */
  getOriginalColumn(line: number, column: number): number {
    this.#sourceMap ??= new TraceMap(this.#text.generateMap({ hires: true }).toString());
    const columnWithoutPrefix = column - 1 - (line === 1 ? GUARD_PREFIX.length : 0);
    return (
      (originalPositionFor(this.#sourceMap, { line, column: Math.max(0, columnWithoutPrefix) })
        .column ?? 0) + 1
    );
  }
}

function insertGuards(module: GuestModule): MagicString {
  const { code } = module;
  const text = new MagicString(code);
  // The walk visits inner nodes first, so each wrapper encloses the earlier ones.
  const wrapNode = (
    prefix: string,
    { start: startOffset, end: endOffset }: Node,
    suffix: string,
  ): void => {
    text.prependRight(startOffset, prefix).appendLeft(endOffset, suffix);
  };
  const guardStatement = (statement: Node): void => wrapNode(GUARD_PREFIX, statement, GUARD_SUFFIX);
  const guardBody = ({ body }: { body: Node }): void => guardStatement(body);
  const extractLineBreaks = (startOffset: number, endOffset: number): string =>
    code.slice(startOffset, endOffset).replace(/[^\n]/g, "");
  const replaceOperator = (leftOperand: Node, rightOperand: Node, replacement: string): void => {
    text.update(
      leftOperand.end,
      rightOperand.start,
      replacement + extractLineBreaks(leftOperand.end, rightOperand.start),
    );
  };
  const guardArgumentCount = ({
    callee,
    arguments: args,
  }: CallExpression | NewExpression): void => {
    for (const argument of args) {
      if (argument.type === "SpreadElement")
        wrapNode("$watch.checkArgumentCount([...", argument.argument, "])");
    }
    const applyArguments = code.endsWith(".apply", callee.end) ? args[1] : undefined;
    if (applyArguments && applyArguments.type !== "SpreadElement")
      wrapNode("$watch.checkArgumentCount(", applyArguments, ")");
  };

  // `ses` rejects text that resembles an HTML comment or an `import()`, even inside a comment.
  for (const { start: startOffset, end: endOffset } of module.comments)
    text.update(startOffset, endOffset, ` ${extractLineBreaks(startOffset, endOffset)}`);

  simple(module.ast, {
    Function({ body, expression }) {
      if (expression) wrapNode("return ", body, "");
      guardStatement(body);
    },
    WhileStatement: guardBody,
    DoWhileStatement: guardBody,
    ForStatement: guardBody,
    ForInStatement: guardBody,
    ForOfStatement: guardBody,
    TryStatement({ block, handler, finalizer }) {
      for (const blockNode of [block, handler?.body, finalizer])
        if (blockNode) guardStatement(blockNode);
    },
    AwaitExpression: (node) => wrapNode(" $watch.assertRunning(", node, ")"),
    CallExpression: guardArgumentCount,
    NewExpression(node) {
      guardArgumentCount(node);
      const className = code.slice(node.callee.start, node.callee.end);
      if (ENGINE_ERRORS.some(({ name }) => name === className))
        wrapNode(" $watch.markPortable(", node, ")");
    },
    MemberExpression({ object, property }) {
      const isStack = /^(["']?)stack\1$/.test(code.slice(property.start, property.end));
      if (isStack && object.type !== "Super") wrapNode(" $watch.checkStackAccess(", object, ")");
    },
    BinaryExpression(node) {
      if (node.operator !== "**") return;
      replaceOperator(node.left, node.right, ",");
      wrapNode(" $pow(", node, ")");
    },
    AssignmentExpression({ operator, left: leftOperand, right: rightOperand }) {
      if (operator !== "**=") return;
      replaceOperator(
        leftOperand,
        rightOperand,
        `= $pow(${code.slice(leftOperand.start, leftOperand.end)},`,
      );
      text.appendLeft(rightOperand.end, ")");
    },
  });
  return text;
}
