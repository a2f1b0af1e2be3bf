import type { AnyNode, Node } from "acorn";
import { findNodeAround, full } from "acorn-walk";
import type { SourceLocation } from "../../../kernel-sim";
import type { GuestModule } from "../../../languages/typescript/transpile";
import { parseUserFrames } from "./stack-trace";

const OPEN_ENDED_LOOP_PATTERN = /^(While|DoWhile|For)Statement$/;
/** QuickJS's format for the frame of a function that has not made a call yet. */
const UNLOCATED_FRAME_PATTERN = /^\s*at (\S+) \(missing\)/;

/**
 * QuickJS updates a frame's location only at calls, so a limit reached in a loop without calls
 * would be reported at an earlier line. Returns the location of such a loop, if one follows the top
 * frame of `stack`.
 */
export function findCallFreeLoop(
  stack: string,
  modules: readonly GuestModule[],
): SourceLocation | undefined {
  const [, functionName] = UNLOCATED_FRAME_PATTERN.exec(stack) ?? [];
  const [frame] = parseUserFrames(stack, modules);
  for (const module of modules) {
    const isFrameModule = frame?.location.file === module.file;
    if (functionName === undefined && !isFrameModule) continue;
    const syntaxTree = module.ast;
    const offset =
      functionName === undefined
        ? module.code.split("\n", frame!.location.line).join("\n").length
        : collectNodes(syntaxTree).flatMap(
            (node) => getNamedFunctionBody(node, functionName) ?? [],
          )[0]?.start;
    const loopPosition =
      offset === undefined ? undefined : findCallFreeLoopAfter(syntaxTree, offset)?.loc!.start;
    if (loopPosition) return module.getOriginalLocation(loopPosition.line, loopPosition.column + 1);
  }
  return undefined;
}

/** Returns the first call-free loop after `offset` in the same function or open-ended loop. */
function findCallFreeLoopAfter(syntaxTree: Node, offset: number): Node | undefined {
  const isScope = (type: string): boolean =>
    type.includes("Function") || OPEN_ENDED_LOOP_PATTERN.test(type);
  const findScope = (position: number): Node =>
    findNodeAround(syntaxTree, position, isScope)?.node ?? syntaxTree;
  const scope = findScope(offset);
  const isCallFree = (loop: Node): boolean =>
    !collectNodes(loop).some(({ type }) => /^(Call|New|Await)Expression$/.test(type));
  return collectNodes(scope)
    .filter(
      ({ type, start: loopPosition }) =>
        OPEN_ENDED_LOOP_PATTERN.test(type) && loopPosition >= offset,
    )
    .find((loop) => findScope(loop.start - 1) === scope && isCallFree(loop));
}

function getNamedFunctionBody(node: AnyNode, name: string): Node | undefined {
  const isNamed = "id" in node && node.id?.type === "Identifier" && node.id.name === name;
  const value = node.type === "VariableDeclarator" ? node.init : node;
  return isNamed && value && "params" in value ? value.body : undefined;
}

function collectNodes(rootNode: Node): AnyNode[] {
  const nodes: AnyNode[] = [];
  full(rootNode, (node) => nodes.push(node));
  return nodes;
}
