import type * as ast from "acorn";
import { base, recursive, type RecursiveVisitors, type WalkerCallback } from "acorn-walk";
import MagicString from "magic-string";
import type { GuestModule } from "../../languages/typescript/transpile";
import { HostOpcode } from "../guest/runtime/protocol";
import { toExportsExpression } from "../guest/scripts";
import { ProbeEvent, HOST_FUNCTION_NAME, MODULE_FRAME } from "./probe-event";
import { getDeclaredVariables, isGeneratedStatement, getPatternNames } from "./scopes";
import showScript from "./variable-trees.ts?script";

/** A position at which a run can pause. */
export interface StepSite {
  readonly module: GuestModule;
  readonly line: number;
  readonly column: number;
}

/** The variables in scope, innermost first. */
type ScopeNames = readonly string[];
type ScopeWalker = WalkerCallback<ScopeNames>;

const MAX_VARIABLES = 60;

/** Instruments `module` to report each step before executing it. Line numbers are preserved. */
export function instrumentModule(module: GuestModule, sites: StepSite[]): string {
  const text = new MagicString(module.code);
  const insertCode = (offset: number, code: string): unknown => text.appendLeft(offset, code);

  /**
   * Emits an expression that reports a step to the host, and sends the variables if the host
   * requests them.
   */
  function emitStepProbe({ loc }: ast.Node, names: ScopeNames): string {
    const siteIndex =
      sites.push({ module, line: loc!.start.line, column: loc!.start.column + 1 }) - 1;
    const variableReaders = [...new Set(names)]
      .slice(0, MAX_VARIABLES)
      .map((name) => `["${name}",()=>${name}]`);
    return `${HOST_FUNCTION_NAME}(${HostOpcode.probe},${ProbeEvent.step},${siteIndex},$frame)&&$show([${variableReaders.join()}])`;
  }

  function instrumentStatements(
    statements: readonly ast.AnyNode[],
    outerNames: ScopeNames,
    walkNode: ScopeWalker,
  ): void {
    const names = [...getDeclaredVariables(statements), ...outerNames];
    for (const node of statements) {
      if (isStep(node, module)) insertCode(node.start, `;${emitStepProbe(node, names)};`);
      if (node.type !== "FunctionDeclaration" || !isGeneratedStatement(node, module))
        walkNode(node, names);
    }
  }

  /**
   * Instruments a branch or loop body, which may have no braces. `headNode` adds a step before it.
   */
  function instrumentBody(
    node: ast.Statement,
    names: ScopeNames,
    walkNode: ScopeWalker,
    headNode?: ast.Node,
  ): void {
    insertCode(node.start, `{${headNode ? emitStepProbe(headNode, names) : ""};`);
    instrumentStatements([node], names, walkNode);
    insertCode(node.end, "}");
  }

  function instrumentTest(node: ast.Expression, names: ScopeNames, walkNode: ScopeWalker): void {
    insertCode(node.start, `(${emitStepProbe(node, names)},`);
    walkNode(node, names);
    insertCode(node.end, ")");
  }

  function instrumentForEachLoop(
    node: ast.ForOfStatement | ast.ForInStatement,
    outerNames: ScopeNames,
    walkNode: ScopeWalker,
  ): void {
    walkNode(node.right, outerNames);
    instrumentBody(
      node.body,
      [...getDeclaredVariables([node.left]), ...outerNames],
      walkNode,
      node.left,
    );
  }

  const visitors: RecursiveVisitors<ScopeNames> = {
    Program: (node, names, walkNode) => instrumentStatements(node.body, names, walkNode),
    BlockStatement: (node, names, walkNode) => instrumentStatements(node.body, names, walkNode),
    StaticBlock: (node, names, walkNode) => instrumentStatements(node.body, names, walkNode),
    Function(node, outerNames, walkNode) {
      const thisName = node.type === "ArrowFunctionExpression" ? [] : ["this"];
      const names = [...node.params.flatMap(getPatternNames), ...thisName, ...outerNames];
      const enterStatement = `const $frame=${HOST_FUNCTION_NAME}(${HostOpcode.probe},${ProbeEvent.enter});`;
      if (node.body.type === "BlockStatement") {
        insertCode(node.body.start + 1, enterStatement);
        return walkNode(node.body, names);
      }
      insertCode(node.body.start, `{${enterStatement}${emitStepProbe(node.body, names)};return `);
      walkNode(node.body, names);
      insertCode(node.body.end, "}");
    },
    IfStatement(node, names, walkNode) {
      walkNode(node.test, names);
      instrumentBody(node.consequent, names, walkNode);
      if (node.alternate) instrumentBody(node.alternate, names, walkNode);
    },
    WhileStatement(node, names, walkNode) {
      instrumentTest(node.test, names, walkNode);
      instrumentBody(node.body, names, walkNode);
    },
    DoWhileStatement(node, names, walkNode) {
      instrumentBody(node.body, names, walkNode);
      instrumentTest(node.test, names, walkNode);
    },
    ForStatement(node, outerNames, walkNode) {
      const names = [...getDeclaredVariables(node.init ? [node.init] : []), ...outerNames];
      if (node.init) walkNode(node.init, names);
      if (node.test) instrumentTest(node.test, names, walkNode);
      if (node.update) walkNode(node.update, names);
      instrumentBody(node.body, names, walkNode, node.test ? undefined : node);
    },
    ForOfStatement: instrumentForEachLoop,
    ForInStatement: instrumentForEachLoop,
    SwitchStatement(node, outerNames, walkNode) {
      const names = [
        ...getDeclaredVariables(node.cases.flatMap((switchCase) => switchCase.consequent)),
        ...outerNames,
      ];
      walkNode(node.discriminant, outerNames);
      for (const switchCase of node.cases)
        instrumentStatements(switchCase.consequent, names, walkNode);
    },
    CatchClause: ({ param, body }, outerNames, walkNode) =>
      walkNode(body, [...(param ? getPatternNames(param) : []), ...outerNames]),
  };
  recursive(module.ast, [], visitors, base);

  const sendVariablesCode = `${HOST_FUNCTION_NAME}(${HostOpcode.probe},${ProbeEvent.variables},${toExportsExpression(showScript)}.buildVariableTrees(readers))`;
  return `const $frame=${MODULE_FRAME};${text.toString()}\nfunction $show(readers){${sendVariablesCode}}`;
}

/** Statements that are not steps themselves. The steps of a block or loop are inside it. */
const STEPLESS_NODE_TYPE_PATTERN = /^(Block|Empty|While|DoWhile|Try)Statement$/;

function isStep(node: ast.AnyNode, module: GuestModule): boolean {
  if (STEPLESS_NODE_TYPE_PATTERN.test(node.type) || node.type === "FunctionDeclaration")
    return false;
  if (node.type === "ClassDeclaration" || isGeneratedStatement(node, module)) return false;
  return node.type !== "VariableDeclaration" || getDeclaredVariables([node]).length > 0;
}
