import type { Deployment, DeploymentReview } from "../../host";
import type { Outcome, Problem } from "../../kernel-sim";
import type { ComparedVersion } from "../../workspace/compare";
import { withFlagFix } from "./flag-fixes";
import { formatProblem } from "./problems";
import { formatEdits, formatTruncatedList } from "./record";
import { colorizeOutcome, escapeControlCharacters, formatCount, type TerminalStyle } from "./style";
import { alignColumns } from "./values";

/**
 * Applies to edits, warnings, failed tests and diverged Acts, so that they do not scroll the
 * changes in definitions and authority out of view. Those are never truncated.
 */
const MAX_SECTION_ITEMS = 20;
const SHORT_VERSION_LENGTH = 12;

const CHANGE_SIGNS = {
  added: "+",
  removed: "-",
  changed: "~",
  renamed: "~",
  gains: "+",
  loses: "-",
  changes: "~",
} as const;

/**
 * Formats a review for a terminal, without its errors.
 * @param workspace The reviewed version, for decimal scales and source excerpts.
 */
export function formatReview(
  review: DeploymentReview,
  style: TerminalStyle,
  workspace: ComparedVersion,
): string[] {
  const { version, activeVersion, outcome } = review;
  const { definitions, authority, edits, warnings, tests, backtest } = review;
  const formatSection = (title: string, summary: string, lines: readonly string[]): string[] => [
    `${style.bold(title)} ${style.dim(`· ${summary}`)}`,
    ...lines.map(indentText),
    "",
  ];
  const formatItems = <T>(items: readonly T[], noun: string, formatItem: (item: T) => string[]) =>
    formatTruncatedList(items, noun, style, formatItem, MAX_SECTION_ITEMS);
  const formatLabelledProblem = (label: Outcome | "warning", problem: Problem): string =>
    formatProblem(label, withFlagFix(problem), style, workspace.files);
  const formatFailure = (name: string, label: Outcome, problems: readonly Problem[]): string[] => [
    `${style.red("✗")} ${escapeControlCharacters(name)}`,
    ...problems.map((problem) => indentText(formatLabelledProblem(label, problem))),
  ];

  const sections = [
    formatSection(
      "Definitions",
      formatCount(definitions.length, "change"),
      definitions.map(({ change, message }) => formatChange(change, message, style)),
    ),
    formatSection(
      "Authority",
      formatCount(authority.length, "change"),
      // A role and a principal can have the same name.
      authority.map(({ change, type, message }) =>
        formatChange(change, `${type === "function" ? "Function" : type} ${message}`, style),
      ),
    ),
    formatSection(
      "Data",
      formatCount(edits.length, "edit"),
      formatEdits(edits, style, workspace.definitions, MAX_SECTION_ITEMS),
    ),
    warnings.length === 0
      ? []
      : formatSection(
          "Warnings",
          `${warnings.length}`,
          formatItems(warnings, "warning", (warning) => [
            formatLabelledProblem("warning", warning),
          ]),
        ),
    formatSection(
      "Tests",
      `${tests.total - tests.failed.length} passed, ${tests.failed.length} failed`,
      formatItems(tests.failed, "failed test", ({ file, failures }) =>
        formatFailure(file, "failed", failures),
      ),
    ),
    formatSection(
      "Backtest",
      `${formatCount(backtest.total, "Act")} replayed, ${backtest.diverged.length} diverged`,
      formatItems(backtest.diverged, "diverged Act", ({ id, action, difference }) =>
        formatFailure(`${id} ${action}`, "diverged", [difference]),
      ),
    ),
  ];
  const comparison =
    activeVersion === undefined
      ? "the first deployment"
      : activeVersion === version
        ? "the active version"
        : `compared with the active version ${shortenVersion(activeVersion)}`;
  return [
    `${style.bold(`Version ${shortenVersion(version)}`)}, ${comparison}`,
    "",
    // The review of an invalid version is incomplete, so an empty section says nothing about it.
    ...sections.filter((lines) => outcome === "ok" || lines.length > 2).flat(),
  ];
}

function formatChange(
  change: keyof typeof CHANGE_SIGNS,
  message: string,
  style: TerminalStyle,
): string {
  const sign = CHANGE_SIGNS[change];
  const colorize = { "+": style.green, "-": style.red, "~": style.yellow }[sign];
  return `${colorize(sign)} ${escapeControlCharacters(message)}`;
}

/** Returns the outcome line, and a line that says what to do next. */
export function formatReviewSummary(review: DeploymentReview, style: TerminalStyle): string[] {
  const { outcome, errors, tests, backtest, deployment } = review;
  const summary = [
    colorizeOutcome(outcome, style),
    errors.length > 0 && formatCount(errors.length, "problem"),
    tests.failed.length > 0 && style.red(formatCount(tests.failed.length, "failed test")),
    backtest.diverged.length > 0 &&
      style.yellow(formatCount(backtest.diverged.length, "diverged Act")),
    deployment ? `applied as deployment ${deployment.number}` : "not applied",
  ];
  return [summary.filter(Boolean).join(" · "), style.dim(describeNextStep(review))];
}

function describeNextStep(review: DeploymentReview): string {
  const { outcome, version, activeVersion, pinned, deployment, tests, backtest } = review;
  if (outcome !== "ok") return "The active version is unchanged.";
  const isActive = version === activeVersion;
  if (deployment) {
    return isActive || activeVersion === undefined
      ? "The journal is pinned: only ringside deploy changes its version."
      : "Running servers switch to this version. To undo it: ringside deploy --rollback --apply";
  }
  if (isActive)
    return pinned ? "This version is already active." : "To pin the journal to it, add --apply.";
  const hasFailures = tests.failed.length + backtest.diverged.length > 0;
  return [
    `To activate it${pinned ? "" : " and pin the journal"}, add --apply.`,
    ...(hasFailures ? ["Failed tests and diverged Acts do not prevent that."] : []),
  ].join(" ");
}

/** @param deployments Newest first. */
export function formatDeploymentTable(deployments: readonly Deployment[]): string[] {
  const rows = deployments.map(({ number, time, version, cause, position, editCounts }, index) =>
    [
      number,
      time,
      shortenVersion(version),
      cause,
      position,
      editCounts.created,
      editCounts.updated,
      editCounts.deleted,
      index === 0 ? "active" : "",
    ].map(String),
  );
  const header = ["number", "time", "version", "cause", "position"];
  return alignColumns([[...header, "created", "updated", "deleted", ""], ...rows]);
}

function indentText(text: string): string {
  return text.replaceAll(/^/gm, "  ");
}

function shortenVersion(version: string): string {
  return escapeControlCharacters(version.slice(0, SHORT_VERSION_LENGTH));
}
