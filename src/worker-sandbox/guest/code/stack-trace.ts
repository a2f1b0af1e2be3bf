import type { CallExpression, NewExpression, Node, Program } from "acorn";
import { recursive, type WalkerCallback } from "acorn-walk";
import { getOrInsertComputed, type SourceLocation } from "../../../kernel-sim";
import type { GuestModule } from "../../../languages/typescript/transpile";

export interface StackFrame {
  readonly name: string;
  readonly location: SourceLocation;
}

/** A position in a user module. The groups are the module index, script line and column. */
export const SCRIPT_POSITION_PATTERN = /user-module-(\d+):(\d+):(\d+)/g;

/** A frame: `at name (script:1:2)` in QuickJS and V8, and `name@script:1:2` in SpiderMonkey. */
const FRAME_PATTERN = new RegExp(
  String.raw`^(?:\s*at (?:(?:async )?(.*?) \()?|(\S*)@)(?:${SCRIPT_POSITION_PATTERN.source}|.*?)\)?$`,
  "gm",
);

/** The script name that an engine must give module `index`, so that its frames are recognized. */
export function getScriptName(index: number): string {
  return `user-module-${index}`;
}

/** Yields the frames of user code in `stack`, innermost first. */
export function* parseUserFrames(
  stack: string,
  modules: readonly GuestModule[],
): Generator<StackFrame> {
  let calleeName: string | undefined;
  for (const [, v8StyleName, name = v8StyleName ?? "", index, line, column] of stack.matchAll(
    FRAME_PATTERN,
  )) {
    const module = modules[Number(index)];
    // The first line of a script is its header.
    if (module && Number(line) > 1) {
      const callSite = [Number(line) - 1, Number(column), calleeName] as const;
      const moduleLocations = getOrInsertComputed(
        locationCache,
        module,
        () => new Map<string, SourceLocation | null>(),
      );
      const location = getOrInsertComputed(moduleLocations, callSite.join(), () =>
        findCallLocation(module, ...callSite),
      );
      if (location) yield { name, location };
    }
    calleeName = name.split(/[. ]/).at(-1);
  }
}

const locationCache = new WeakMap<GuestModule, Map<string, SourceLocation | null>>();

/**
 * Returns the start of the call at `line` and `column`. QuickJS reports a call at the last
 * identifier in its arguments, which may be lines below, and V8 at the method name. If `calleeName`
 * is undefined, the frame is where an error was constructed. Returns `null` for a `super` call, as
 * the relevant frame is the `new`.
 */
function findCallLocation(
  module: GuestModule,
  line: number,
  column: number,
  calleeName: string | undefined,
): SourceLocation | null {
  const calls = findEnclosingCalls(module.ast, line, column - 1);
  const findCallByCallee = (
    matchesCallee: (text: string) => boolean,
  ): (typeof calls)[number] | undefined =>
    calls.findLast(({ callee: { start, end } }) =>
      matchesCallee(module.code.slice(start, end).replace(/\.call$/, "")),
    );
  const call =
    calleeName === undefined
      ? findCallByCallee((text) => text.endsWith("Error"))
      : (findCallByCallee((text) => text.split(".").at(-1) === calleeName) ??
        findCallByCallee((text) => /\b(sys|console|crypto|Date|\w*Error)\b/.test(text)));
  if (!call && calls[0]?.callee.type === "Super") return null;
  if (!call) return module.getOriginalLocation(line, column);
  // In a multi-line method chain the call node starts with the chain, so use the method name
  // instead.
  const isChained = call.callee.loc!.end.line > call.loc!.start.line;
  const { start } = (isChained && "property" in call.callee ? call.callee.property : call).loc!;
  return module.getOriginalLocation(start.line, start.column + 1);
}

/** Returns the calls that contain the position, outermost first, within the innermost function. */
function findEnclosingCalls(
  syntaxTree: Program,
  line: number,
  column: number,
): (CallExpression | NewExpression)[] {
  const calls: (CallExpression | NewExpression)[] = [];
  const comparePosition = (position: { line: number; column: number }): number =>
    position.line - line || position.column - column;
  const containsPosition = ({ loc }: Node): boolean =>
    comparePosition(loc!.start) <= 0 && comparePosition(loc!.end) > 0;
  const visitCall = (
    node: CallExpression | NewExpression,
    _: null,
    walkNode: WalkerCallback<null>,
  ): void => {
    if (!containsPosition(node)) return;
    calls.push(node);
    for (const childNode of [node.callee, ...node.arguments]) walkNode(childNode, null);
  };
  recursive(syntaxTree, null, {
    CallExpression: visitCall,
    NewExpression: visitCall,
    Function(node, _, walkNode) {
      if (!containsPosition(node)) return;
      calls.length = 0;
      walkNode(node.body, null);
    },
  });
  return calls;
}
