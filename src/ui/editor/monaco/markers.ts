import type { Problem } from "../../../kernel-sim";
import { getState, findQuickFix, useRingside, type QuickFix } from "../../store";
import { getModelPath } from "./models";
import { monaco } from "./monaco";

type Model = monaco.editor.ITextModel;

const MAX_MARKERS = 500;

function getModelProblems(model: Model): Problem[] {
  if (model.uri.scheme !== "file") return [];
  const path = getModelPath(model);
  return getState()
    .problems.filter(({ file }) => file === path)
    .slice(0, MAX_MARKERS);
}

function getProblemRange(problem: Problem, model: Model): monaco.Range {
  const { line = 1, column = 1, endLine = line, endColumn = Infinity } = problem;
  return model.validateRange(new monaco.Range(line, column, endLine, Math.min(endColumn, 2 ** 30)));
}

function updateMarkers(model: Model): void {
  const markers = getModelProblems(model).map((problem) => ({
    ...getProblemRange(problem, model).toJSON(),
    severity: monaco.MarkerSeverity.Error,
    message: [problem.message, problem.fix].join("\n").trim(),
  }));
  monaco.editor.setModelMarkers(model, "ringside", markers);
}

/** Displays the session's problems (the same as the CLI reports) as markers, with quick fixes. */
export function registerProblemMarkers(): void {
  monaco.editor.onDidCreateModel(updateMarkers);
  useRingside.subscribe(({ problems }, previousState) => {
    if (problems !== previousState.problems) monaco.editor.getModels().forEach(updateMarkers);
  });
  monaco.editor.registerCommand("ringside.fix", (_, fix: QuickFix) => void fix.run());
  monaco.languages.registerCodeActionProvider("typescript", {
    provideCodeActions(model, range) {
      const fixes = getModelProblems(model)
        .filter((problem) =>
          monaco.Range.areIntersectingOrTouching(getProblemRange(problem, model), range),
        )
        .flatMap((problem) => findQuickFix(problem, getState().definitions) ?? []);
      const actions = fixes.map((fix) => ({
        title: fix.title,
        kind: "quickfix",
        isPreferred: true,
        command: { id: "ringside.fix", title: fix.title, arguments: [fix] },
      }));
      return { actions, dispose() {} };
    },
  });
}
