/** @module-tag soak */
import { execFileSync, spawn, spawnSync, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir, userInfo } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { findFreePort } from "../../journal/testing/postgres";
import { runCli } from "../testing/run-cli";

const SSHD_PATH = "/usr/sbin/sshd";
const username = userInfo().username;

describe.skipIf(!existsSync(SSHD_PATH) && !process.env.CI)(
  "through a real sshd with the documented settings",
  () => {
    let directory: string;
    let port: number;
    let sshdProcess: ChildProcess;
    const runKeygen = (...options: string[]) =>
      execFileSync("ssh-keygen", ["-q", ...options], { cwd: directory });
    const generateKey = (name: string) => runKeygen("-t", "ed25519", "-N", "", "-f", name);

    beforeAll(async () => {
      directory = mkdtempSync(join(tmpdir(), "ringside-ssh-"));
      const workspace = join(directory, `it's a "book"`);
      cpSync("examples/spellbook", workspace, { recursive: true });
      for (const name of ["host", "ringside_ca", "other_ca"]) generateKey(name);
      const { stdout } = await runCli(workspace, ["shell", "--ssh-principals", "--caps", "*"]);
      writeFileSync(join(directory, "ringside_principals"), stdout);

      port = await findFreePort();
      const documentedConfig = /```sshd_config\n([^]*?)```/.exec(
        readFileSync("docs/shell-and-server.md", "utf8"),
      )![1];
      const settings = [
        `ListenAddress 127.0.0.1:${port}`,
        `HostKey ${directory}/host`,
        "PidFile none",
        "StrictModes no",
        `SetEnv XDG_CACHE_HOME=${directory} XDG_STATE_HOME=${directory}`,
        documentedConfig
          .replaceAll("/etc/ssh", directory)
          .replace("User ringside", `User ${username}`),
      ];
      writeFileSync(join(directory, "sshd_config"), settings.join("\n"));
      // When run as root, sshd needs the directory that its service would normally create.
      if (process.getuid?.() === 0) mkdirSync("/run/sshd", { recursive: true });
      sshdProcess = spawn(SSHD_PATH, ["-D", "-e", "-f", join(directory, "sshd_config")]);
      let sshdLog = "";
      sshdProcess.stderr!.on("data", (chunk) => (sshdLog += chunk));
      await vi.waitFor(() => expect(sshdLog).toContain("Server listening"), { timeout: 30_000 });
    });

    afterAll(async () => {
      if (sshdProcess.kill()) await once(sshdProcess, "exit");
      rmSync(directory, { recursive: true });
    });

    let keyCount = 0;
    function runSsh(
      signingArgs: string[] | undefined,
      input: string,
      ...remoteCommandArgs: string[]
    ) {
      const key = `key-${keyCount++}`;
      generateKey(key);
      if (signingArgs) runKeygen(...signingArgs, "-I", key, `${key}.pub`);
      const options = [
        "BatchMode=yes",
        "IdentitiesOnly=yes",
        "IdentityAgent=none",
        "StrictHostKeyChecking=accept-new",
        `UserKnownHostsFile=${directory}/known`,
      ];
      const argv = [
        "-F",
        "none",
        "-p",
        `${port}`,
        "-i",
        key,
        ...options.flatMap((option) => ["-o", option]),
        `${username}@127.0.0.1`,
        ...remoteCommandArgs,
      ];
      return spawnSync("ssh", argv, { cwd: directory, input, encoding: "utf8" });
    }
    const buildSigningArgs = (principal: string) => ["-s", "ringside_ca", "-n", principal];
    const script = readFileSync("examples/spellbook/scripts/greet.ts", "utf8");

    test("the certificate's principal, not the Unix user, runs the script", () => {
      expect(runSsh(buildSigningArgs("wizard"), script)).toMatchObject({
        status: 0,
        stdout: '"The hall rings: I am the wizard, and I rolled 12"\n',
      });
      expect(runSsh(buildSigningArgs("apprentice"), script)).toMatchObject({
        status: 0,
        stdout: '"Um, I am the apprentice, and I rolled 2"\n',
      });
      expect(runSsh(buildSigningArgs("visitor"), script)).toMatchObject({ status: 65, stdout: "" });
    });

    test("a command requested by the caller is ignored", () => {
      expect(
        runSsh(buildSigningArgs("visitor"), "whoami().name", "echo", "--as", "owner"),
      ).toMatchObject({
        stdout: '"visitor"\n',
      });
    });

    test.each([
      ["an unknown principal", buildSigningArgs("stranger")],
      ["owner", buildSigningArgs("owner")],
      ["the Unix user's name", buildSigningArgs(username)],
      ["no principal", ["-s", "ringside_ca"]],
      ["another CA", ["-s", "other_ca", "-n", "wizard"]],
      ["no certificate", undefined],
    ])("a key with %s is denied", (_, signingArgs) => {
      expect(runSsh(signingArgs, "1")).toMatchObject({
        status: 255,
        stdout: "",
        stderr: expect.stringContaining("Permission denied"),
      });
    });
  },
);
