import {
  Download,
  FlaskConical,
  GitCompareArrows,
  Play,
  StepBack,
  StepForward,
  Upload,
} from "lucide-react";
import { lazy } from "react";
import type { FeatureCommand, Feature } from "../feature";
import { openDialog, showPane, type PageState } from "../store";
import { LINE_MOVES } from "./lines/line-moves";
import { isTestable } from "./tests/is-testable";

type DebuggerModule = typeof import("./index");

const loadDebugger = (): Promise<DebuggerModule> => import("./index");
const hasTimeline = ({ run }: PageState): boolean => run?.timeline !== undefined;

function createStepCommand(
  descriptor: Omit<FeatureCommand, "run">,
  performStep: (debuggerModule: DebuggerModule) => void,
): FeatureCommand {
  const runCommand = async (): Promise<void> => {
    showPane("Timeline");
    performStep(await loadDebugger());
  };
  return { ...descriptor, isAvailable: hasTimeline, run: runCommand };
}

export default {
  order: 20,
  mobileToolbars: [lazy(() => import("./timeline/step-bar"))],
  panes: [
    { label: "Timeline", order: 10, component: lazy(() => import("./timeline/timeline-pane")) },
    { label: "Tests", order: 40, component: lazy(() => import("./tests/tests-pane")) },
  ],
  dialogs: {
    fork: lazy(() => import("./compare/fork-dialog")),
    backtest: lazy(() => import("./compare/backtest-dialog")),
    "save-test": lazy(() => import("./tests/save-test-dialog")),
    "import-record": lazy(() => import("./import-record-dialog")),
  },
  runActions: [
    {
      label: "Save as test…",
      icon: FlaskConical,
      isAvailable: isTestable,
      run: (displayedRun) => openDialog("save-test", displayedRun),
    },
    {
      label: "Backtest…",
      icon: GitCompareArrows,
      run: ({ record }) => openDialog("backtest", record.action),
    },
    {
      label: "Export record",
      icon: Download,
      run: async (displayedRun) => (await loadDebugger()).downloadRecord(displayedRun),
    },
  ],
  commands: [
    createStepCommand(
      { title: "Step forward", icon: StepForward, shortcut: "Alt+Period" },
      ({ stepTimeline }) => stepTimeline("forward"),
    ),
    createStepCommand(
      { title: "Step back", icon: StepBack, shortcut: "Alt+Comma" },
      ({ stepTimeline }) => stepTimeline("back"),
    ),
    ...LINE_MOVES.map((lineMove) =>
      createStepCommand(lineMove, ({ runLineMove }) => runLineMove(lineMove)),
    ),
    {
      title: "Run all tests",
      icon: Play,
      run: async () => {
        showPane("Tests");
        await (await loadDebugger()).startTestRun();
      },
    },
    {
      title: "Backtest past Acts on the current code",
      icon: GitCompareArrows,
      run: () => openDialog("backtest"),
    },
    { title: "Import a record", icon: Upload, run: () => openDialog("import-record") },
  ],
} satisfies Feature;
