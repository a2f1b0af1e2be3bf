import { useState, type ReactNode } from "react";
import type { Problem } from "../../kernel-sim";
import { MANIFEST_FILE } from "../../workspace";
import type { DialogProps } from "../feature";
import { Banner, Dialog, Field, pluralize, ProblemList, Progress, TextInput } from "../components";
import { openTab, writeFile } from "../store";
import { useOpenApi } from "./use-openapi";

export default function OpenApiImportDialog({ onClose }: DialogProps): ReactNode {
  const [openApiFile, setOpenApiFile] = useState<File>();
  const [options, setOptions] = useState({ name: "", server: "" });
  const { driver, problems, isCurrent } = useOpenApi(openApiFile, options.name, options.server);

  const addDriver = (): void => {
    if (driver === undefined || !isCurrent) return;
    writeFile(MANIFEST_FILE, driver.manifest);
    openTab({ type: "driver", name: driver.name });
    onClose();
  };
  const getFieldError = (name: string): string | undefined => {
    const problem = problems.find(({ field }) => field === name);
    return problem && `${problem.message} ${problem.fix}`;
  };
  // These problems refer to the OpenAPI document, which is not a workspace file, so omit `file`.
  const getDocumentProblems = (allProblems: readonly Problem[]): Problem[] =>
    allProblems.filter(({ field }) => !field).map((problem) => ({ ...problem, file: undefined }));

  return (
    <Dialog
      title="Add a driver from OpenAPI"
      description="Each operation becomes an op with a mock. Nothing is fetched, and nothing is called."
      onClose={onClose}
      onSubmit={addDriver}
      submit={{ label: "Add driver", disabled: !driver || !isCurrent }}
    >
      <Field label="OpenAPI document" aside="JSON or YAML">
        <TextInput
          type="file"
          accept=".json,.yaml,.yml"
          onInput={({ currentTarget }) => setOpenApiFile(currentTarget.files?.[0])}
        />
      </Field>
      {openApiFile && (
        <div className="driver-columns">
          <Field label="Name" error={getFieldError("name")}>
            <TextInput
              mono
              value={options.name}
              placeholder={driver?.name}
              onChange={(name) => setOptions({ ...options, name })}
            />
          </Field>
          <Field label="Server" error={getFieldError("server")}>
            <TextInput
              mono
              value={options.server}
              placeholder="From the document"
              onChange={(serverUrl) => setOptions({ ...options, server: serverUrl })}
            />
          </Field>
        </div>
      )}
      {openApiFile && !driver && problems.length === 0 && <Progress label="Reading the document" />}
      {driver && (
        <Banner tone="success">
          <strong>{pluralize(driver.ops.length, "op")}</strong>:{" "}
          {driver.ops.slice(0, 30).join(", ")}
          {driver.ops.length > 30 && ", …"}
        </Banner>
      )}
      <ProblemList
        tone={driver ? "warning" : "danger"}
        problems={getDocumentProblems(driver?.notes ?? problems)}
      />
    </Dialog>
  );
}
