import { Halt } from "../../kernel-sim";
import { loadWorkspace } from "../../workspace";
import type { Cli } from "../cli";
import { UsageError } from "../exit";
import { formatCount } from "../output/style";
import { assertRemotePrincipal } from "./remote-callers";
import { getTokenId, TokenStore, type TokenEntry } from "../../server";

export interface TokenCommandOptions {
  readonly list?: boolean;
  readonly revoke?: string | true;
}

export async function manageTokens(
  cli: Cli,
  principal: string | undefined,
  { list, revoke }: TokenCommandOptions,
): Promise<void> {
  if (list && revoke) throw new UsageError("--list and --revoke cannot be used together.");
  const matchesPrincipal = (entry: TokenEntry): boolean =>
    (principal ?? entry.principal) === entry.principal;
  const journal = await cli.openJournal();
  const tokenStore = new TokenStore(journal);
  try {
    if (list)
      cli.printValue(
        (await tokenStore.list()).filter(matchesPrincipal).map((entry) => ({ ...entry })),
      );
    else if (typeof revoke === "string") {
      const ids = [revoke, getTokenId(revoke)];
      reportRevokedTokens(
        cli,
        await tokenStore.revoke((entry) => matchesPrincipal(entry) && ids.includes(entry.id)),
      );
    } else if (principal === undefined)
      throw new UsageError("A principal is required: ringside token PRINCIPAL.");
    else if (revoke) reportRevokedTokens(cli, await tokenStore.revoke(matchesPrincipal));
    else await issueToken(cli, tokenStore, principal);
  } finally {
    await journal.close();
  }
}

async function issueToken(cli: Cli, tokenStore: TokenStore, principal: string): Promise<void> {
  const { definitions, fatal: fatalProblems } = loadWorkspace(cli.getFiles());
  if (fatalProblems.length > 0) throw new Halt("invalid", fatalProblems);
  assertRemotePrincipal(definitions, principal);
  const token = await tokenStore.issue(principal);
  const id = getTokenId(token);
  if (cli.options.json) return cli.printJson({ token, id, principal });
  // Never quoted, so that `RINGSIDE_TOKEN=$(ringside token NAME)` works.
  cli.printLine(token);
  cli.printToStderr(
    cli.style.dim(
      `Only the token's hash is stored, so it cannot be displayed again. To revoke it: ringside token --revoke ${id}`,
    ),
  );
}

function reportRevokedTokens(cli: Cli, revokedTokens: readonly TokenEntry[]): void {
  if (revokedTokens.length === 0) {
    const fix =
      "List tokens with ringside token --list. If the server uses --journal, pass the same value.";
    throw new Halt("invalid", {
      code: "unknown-token",
      message: "No matching token was found in this journal.",
      fix,
    });
  }
  if (cli.options.json) cli.printJson(revokedTokens);
  else cli.printToStderr(`Revoked ${formatCount(revokedTokens.length, "token")}.`);
}
