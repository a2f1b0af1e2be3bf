import { cpSync } from "node:fs";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { createTempDirectory, runCli } from "../testing/run-cli";

function createPackageSetWorkspace() {
  const directory = createTempDirectory();
  cpSync("examples/package-set", directory, { recursive: true });
  return directory;
}

test.each(["--format json", "--format yaml", "--render to-nix"])(
  "the recipe and the Function give identical output with %s",
  async (options) => {
    const directory = createPackageSetWorkspace();
    const runConfig = (action: string) =>
      runCli(directory, [
        "config",
        action,
        "--input",
        '{"profile": "desktop"}',
        ...options.split(" "),
      ]);
    const { code, stdout } = await runConfig("by-recipe");
    expect([code, stdout]).toEqual([0, expect.stringContaining("libreoffice-still")]);
    expect((await runConfig("by-function")).stdout).toBe(stdout);
  },
);

test("Nix output is quoted correctly and does not depend on the journal", async () => {
  const directory = createPackageSetWorkspace();
  expect(
    await runCli(directory, ["act", "by-recipe", "--input", '{"profile": "desktop"}', "--apply"]),
  ).toMatchObject({ code: 0 });
  expect((await runCli(directory, ["config", "by-recipe", "--render", "to-nix"])).stdout)
    .toBe(String.raw`{ pkgs, ... }:
{
  environment.systemPackages = [
    pkgs."7zip" # Opens archives
    pkgs.git # Everyone needs it
    pkgs.nginx # Serves the site
    pkgs.postgresql_16 # Holds the journal
    pkgs.ripgrep # Searches quickly
  ];
  environment.variables = {
    GREETING = "Say \"hello\" to \${USER} in C:\\home";
  };
}
`);
});

test.each(["no", "2026-07-05", "010", "1_000"])(
  "%s in YAML output parses as a string in both YAML 1.1 and 1.2",
  async (greeting) => {
    const { stdout } = await runCli(createPackageSetWorkspace(), [
      "config",
      "by-recipe",
      "--format",
      "yaml",
      "--input",
      JSON.stringify({ greeting }),
    ]);
    for (const version of ["1.1", "1.2"] as const)
      expect(parse(stdout, { version }).Variable[0].value).toBe(greeting);
  },
);

test.each(["Date.now()", "Math.random()", "await sys.mail.send(caps)"])(
  "%s is denied",
  async (expression) => {
    const directory = createTempDirectory({
      "ringside.yaml":
        "format: 1\nname: T\nfunctions: { f: { caps: [mail.send] } }\nactions: { f: { function: f } }\ndrivers: { mail: { ops: { send: { output: boolean, mock: true } } } }",
      "functions/f.ts": `import { sys, type Fn } from "ringside:sdk"; const f: Fn<"f"> = async (_, caps) => { ${expression}; }; export default f;`,
    });
    expect(await runCli(directory, ["config", "f"])).toMatchObject({ code: 77, stdout: "" });
  },
);
