import { Halt, type Engine, type Json, type SourceLocation } from "../../kernel-sim";
import type { Guest, GuestSources } from "../guest";
import type { GuestInvocation, Probe } from "../guest/invocation";
import type { LinkedFunction } from "../guest/code/link";
import { parseUserFrames } from "../guest/code/stack-trace";
import { ProbeEvent, HOST_FUNCTION_NAME } from "./probe-event";
import { instrumentModule, type StepSite } from "./instrument";
import type { Breakpoint, DebuggerFrame, Pause, StepQuery, DebuggerVariable } from "./pause";
import { MAX_TRACED_STEPS, StepTrace } from "./step-trace";

/**
 * Pauses a recorded Act at the step that `query` selects. `replayAct` must evaluate the Act, with a
 * timeline, on the given engine. It is called twice: to find the step, then to read its variables.
 * Returns `null` if the Act runs no Function.
 */
export async function pauseAct(
  guest: Guest,
  sources: GuestSources,
  query: StepQuery,
  replayAct: (engine: Engine) => Promise<unknown>,
): Promise<Pause | null> {
  const stepper = new Stepper();
  const [plainEngine, probedEngine] = [
    guest.createEngine(sources),
    guest.createEngine(sources, stepper),
  ];
  // An invocation without a timeline is a workspace rule. It is not stepped, because it may be
  // cached and can read objects that the principal cannot.
  const engine: Engine = {
    run: (functionDefinition, input, access) => probedEngine.run(functionDefinition, input, access),
    runPure: (functionDefinition, input, access) =>
      (access.timeline ? probedEngine : plainEngine).runPure(functionDefinition, input, access),
  };

  await replayAct(engine);
  const { trace, sites } = stepper;
  if (trace.length === 0) return null;
  const stepIndex = trace.findStep(
    query,
    resolveBreakpointSites("from" in query ? (query.breakpoints ?? []) : [], sites),
  );
  stepper.pauseBefore(stepIndex);
  await replayAct(engine);

  const { siteIndex, eventCount } = trace.getStep(stepIndex);
  const { module, line, column } = sites[siteIndex]!;
  const location = module.getOriginalLocation(line, column);
  const stack = stepper.stack.map((frame, depth) => (depth === 0 ? { ...frame, location } : frame));
  return {
    step: stepIndex,
    steps: trace.length,
    location,
    events: eventCount,
    locals: stepper.locals,
    stack,
  };
}

/** Records a `StepTrace` of the first run, and stops the second run at one step. */
class Stepper implements Probe {
  readonly hostName = HOST_FUNCTION_NAME;
  readonly sites: StepSite[] = [];
  readonly trace = new StepTrace();
  locals: readonly DebuggerVariable[] = [];
  stack: readonly DebuggerFrame[] = [];
  #remainingSteps: number | undefined;
  #lastFrameId = 0;
  #invocation: GuestInvocation | undefined;

  pauseBefore(stepIndex: number): void {
    this.#remainingSteps = stepIndex;
  }

  rewrite({ modules }: LinkedFunction): string[] {
    return modules.map((module) => instrumentModule(module, this.sites));
  }

  handleEvent(
    invocation: GuestInvocation,
    event: Json | undefined,
    firstOperand: Json | undefined,
    secondOperand: Json | undefined,
  ): Json {
    if (event === ProbeEvent.enter) return ++this.#lastFrameId;
    if (event === ProbeEvent.variables) {
      this.locals = firstOperand as unknown as DebuggerVariable[];
      throw createPausedHalt();
    }
    if (this.#remainingSteps === undefined) {
      if (invocation !== this.#invocation) this.trace.invocationStarts.add(this.trace.length);
      this.#invocation = invocation;
      this.trace.add(
        firstOperand as number,
        secondOperand as number,
        invocation.access.timeline?.length ?? 0,
      );
      if (this.trace.length === MAX_TRACED_STEPS) throw createPausedHalt();
      return false;
    }
    if (this.#remainingSteps-- > 0) return false;
    this.stack = [
      ...parseUserFrames(invocation.captureStack(), invocation.linkedFunction.modules),
    ].map(({ name, location }) => ({
      name: name === "<anonymous>" ? "(anonymous)" : name,
      location: omitColumn(location),
    }));
    return true;
  }
}

/** Instrumentation shifts columns, so only the file and line are valid. */
function omitColumn({ file, line }: SourceLocation): SourceLocation {
  return { file, line };
}

/** A breakpoint on a line without a step moves to the next line that has one. */
function resolveBreakpointSites(
  breakpoints: readonly Breakpoint[],
  sites: readonly StepSite[],
): Set<number> {
  const siteIndices = new Set<number>();
  for (const { file, line } of breakpoints) {
    const isAtOrAfterLine = (site: StepSite): boolean =>
      site.module.file === file && site.line >= line;
    const nearestLine = sites.reduce(
      (minLine, site) => (isAtOrAfterLine(site) ? Math.min(minLine, site.line) : minLine),
      Infinity,
    );
    sites.forEach(
      (site, index) => isAtOrAfterLine(site) && site.line === nearestLine && siteIndices.add(index),
    );
  }
  return siteIndices;
}

function createPausedHalt(): Halt {
  return new Halt("stopped", { code: "stopped", message: "The debugger paused the Act." });
}
