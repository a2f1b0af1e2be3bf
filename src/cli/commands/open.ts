import { once } from "node:events";
import type { Command } from "commander";
import type { Cli } from "../cli";
import { UsageError } from "../exit";
import { HELP_GROUPS } from "../help-groups";
import { parsePort } from "../option-values";

const PAGE_ONLY_OPTIONS = ["live", "mock", "secret", "baseUrl", "engine", "time", "seed"] as const;

export function registerCommand(program: Command, cli: Cli): void {
  program
    .command("open")
    .helpGroup(HELP_GROUPS.workspace)
    .description("serve the page on loopback, synchronized with the workspace directory")
    .option("--port <n>", "the port (default: derived from the workspace path)", parsePort)
    .option("--no-browser", "only print the URL")
    .action(async ({ port, browser }: { port?: number; browser: boolean }) => {
      const { signal, stdout } = cli.processContext;
      if (PAGE_ONLY_OPTIONS.some((name) => cli.options[name] !== undefined)) {
        throw new UsageError(
          "Of the shared options, open accepts only -w, --journal, --as, --caps and --limit. Set the others in the page.",
        );
      }
      const [{ createServedDirectory }, { servePage }] = await Promise.all([
        import("../open/served-directory"),
        import("../open/page-server"),
      ]);
      const { as: principal, caps, limit: limits } = cli.options;
      // Opening a session validates the directory and the options, so errors are reported here
      // rather than in the page.
      const { journal } = await cli.openSession();
      const servedDirectory = createServedDirectory(cli.getWorkspaceDirectory(), journal, {
        principal,
        settings: { caps, limits },
      });
      const pageServer = await servePage(servedDirectory, port);
      if (cli.options.json) cli.printJson({ outcome: "ok", url: pageServer.url });
      else cli.printLine(pageServer.url);
      cli.printToStderr(
        "Edits are synchronized between the page and this directory. Press Ctrl-C to stop.",
      );
      if (browser && stdout.isTTY) {
        const { default: openInBrowser } = await import("open");
        await openInBrowser(pageServer.url).catch(() =>
          cli.printToStderr("Open that URL in a browser."),
        );
      }
      if (!signal.aborted) await once(signal, "abort");
      await pageServer.close();
    });
}
