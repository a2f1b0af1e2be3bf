import { useState, type ReactNode } from "react";
import type { DialogProps } from "../../feature";
import { Dialog, Field, ProblemList, Progress, TextInput } from "../../components";
import {
  revealLocation,
  showPane,
  getReplaySource,
  useRequest,
  useRingside,
  writeFile,
  type DisplayedRun,
} from "../../store";
import { startTestRun } from "./test-runs";
import "./tests.css";

const getTestPath = (name: string): string => `tests/${name}.yaml`;

/** Converts `text` to a file name: `Ships an order` becomes `ships-an-order`. */
const toSlug = (text: string): string =>
  (text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).join("-");

export default function SaveTestDialog({ argument, onClose }: DialogProps): ReactNode {
  const displayedRun = argument as DisplayedRun;
  const files = useRingside((state) => state.files);
  const [nameInput, setNameInput] = useState(() => {
    const baseName = toSlug(`${displayedRun.record.action} ${displayedRun.record.outcome}`);
    let name = baseName;
    for (let suffix = 2; files.has(getTestPath(name)); suffix++) name = `${baseName}-${suffix}`;
    return name;
  });
  const {
    value: text,
    problems,
    loading,
  } = useRequest(displayedRun.record.id, (session, options) =>
    session.generateTest(getReplaySource(displayedRun), options),
  );
  const name = toSlug(nameInput);
  const path = getTestPath(name);
  const error =
    name === "" ? "Name is required." : files.has(path) ? `${path} already exists.` : undefined;
  const canSave = text !== undefined && error === undefined;
  const saveTest = (): void => {
    if (!canSave) return;
    onClose();
    writeFile(path, text);
    revealLocation({ file: path });
    showPane("Tests");
    void startTestRun([path]);
  };
  return (
    <Dialog
      title="Save as test"
      description="The test uses the same input and Call results, and expects this Act's result."
      onClose={onClose}
      onSubmit={saveTest}
      submit={{ label: "Save test", disabled: !canSave }}
    >
      <Field label="Name" hint={path} error={error}>
        <TextInput value={nameInput} onChange={setNameInput} />
      </Field>
      {loading && <Progress label="Writing the test" />}
      {problems && <ProblemList problems={problems} />}
      {text !== undefined && (
        <pre className="card test-text" tabIndex={0}>
          {text.length > 20_000 ? `${text.slice(0, 20_000)}\n…` : text}
        </pre>
      )}
    </Dialog>
  );
}
