import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { expect, test } from "vitest";
import { createTempDirectory, runCli } from "../src/cli/testing/run-cli";
import { findExample } from "../src/workspace/examples";
import { BANK_SECRET, startBank } from "./testing/bank";

const DUE_INVOICES = [
  ["I-03", 3099.9],
  ["I-04", 949.99],
  ["I-05", 600.1],
  ["I-06", 388.2],
];
const env = { BANK_SECRET };

async function createPayablesWorkspace() {
  const directory = createTempDirectory(
    Object.fromEntries((await findExample("payables").load()).files),
  );
  const runCommand = (...argv: string[]) => runCli(directory, argv, { env });
  const runQuery = async (expression: string) => (await runCommand("query", expression)).json();
  return { directory, runCli: runCommand, runQuery };
}

const buildLiveArguments = (url: string) => [
  "--as",
  "treasurer",
  "--apply",
  "--json",
  "--live",
  "bank",
  "--secret",
  "BANK_SECRET",
  "--base-url",
  `bank=${url}`,
];
const buildPaymentRunArguments = (url: string) => [
  "act",
  "payment-run",
  "--input",
  '{"dueBy":"2026-07-05"}',
  ...buildLiveArguments(url),
];

test("each invoice is paid once when the bank returns 429, then 500, then no response", async () => {
  const bankServer = await startBank({ "I-03": [429, 500, "silence"], "I-05": [500] });
  const { runCli, runQuery } = await createPayablesWorkspace();

  const firstRun = await runCli(
    ...buildPaymentRunArguments(bankServer.url),
    "--limit",
    "callTime=3",
  );
  expect(firstRun.json()).toMatchObject({
    applied: true,
    value: { paid: "1938.29", failed: ["I-03"] },
  });
  expect(firstRun.json().calls[0].attempts).toMatchObject([{ status: 429 }, { status: 500 }]);
  const secondRun = await runCli(...buildPaymentRunArguments(bankServer.url));
  expect(secondRun.json()).toMatchObject({ applied: true, value: { paid: "3099.90", failed: [] } });

  expect(bankServer.paid()).toEqual(DUE_INVOICES);
  expect(await runQuery("Invoice.filter(i, i.status == 'approved').map(i, i.id)")).toEqual([
    "I-07",
  ]);
  for (const secret of [BANK_SECRET, bankServer.token])
    expect(firstRun.stdout + firstRun.stderr).not.toContain(secret);

  const requestCount = bankServer.requests.length;
  expect((await runCli("replay", "--all")).code).toBe(0);
  expect(bankServer.requests).toHaveLength(requestCount);
});

test("a run that is killed and restarted pays each invoice once", { tags: ["soak"] }, async () => {
  const bankServer = await startBank({ "I-03": [429, 500], "I-05": ["silence"] });
  const { directory, runCli, runQuery } = await createPayablesWorkspace();

  const program = createRequire(import.meta.url).resolve("#built/ringside");
  const child = spawn(process.execPath, [program, ...buildPaymentRunArguments(bankServer.url)], {
    cwd: directory,
    env,
    stdio: "ignore",
  });
  await bankServer.fallsSilent();
  child.kill("SIGKILL");
  await once(child, "exit");
  expect(await runQuery("size(Invoice.filter(i, i.status == 'paid'))")).toBe(2);

  // The outcome of the I-05 payment is unknown, so it is not resent without `--resend`.
  expect((await runCli(...buildPaymentRunArguments(bankServer.url))).json().outcome).toBe(
    "conflict",
  );
  const retryRun = await runCli(...buildPaymentRunArguments(bankServer.url), "--resend");
  expect(retryRun.json()).toMatchObject({ applied: true, value: { paid: "5038.19", failed: [] } });

  expect(bankServer.paid()).toEqual(DUE_INVOICES);
  expect(bankServer.requests).toEqual(["I-03", "I-03", "I-03", "I-04", "I-05", "I-05", "I-06"]);
});

test("reconciling the paginated statement finds a payment whose response was lost", async () => {
  const bankServer = await startBank({ "I-06": ["silence"] });
  const { runCli, runQuery } = await createPayablesWorkspace();
  await runCli(...buildPaymentRunArguments(bankServer.url), "--limit", "callTime=3");

  const { value, calls } = (
    await runCli("act", "reconcile", ...buildLiveArguments(bankServer.url))
  ).json();
  expect([value, calls.length]).toEqual([{ cleared: "5038.19" }, 2]);
  expect(await runQuery("Invoice.get('I-06')")).toMatchObject({
    status: "paid",
    paymentId: "P4",
    note: null,
  });
});

test("a clerk cannot read a bank account directly, through a link or with a filter", async () => {
  const { runCli } = await createPayablesWorkspace();
  const queryAsPrincipal = (expression: string, principal: string) =>
    runCli("query", expression, "--as", principal);
  expect((await queryAsPrincipal("Vendor.get('anvil')", "treasurer")).stdout).toContain(
    "XX10010010",
  );
  expect((await queryAsPrincipal("Vendor.get('anvil')", "junior-clerk")).json()).toEqual({
    id: "anvil",
    name: "Anvil Office Supply",
    email: "billing@anvil.example",
  });
  for (const expression of [
    "Invoice.map(i, i.vendor.bankAccount)",
    "Vendor.filter(v, v.bankAccount > 'XX2')",
  ]) {
    const { code, stdout, stderr } = await queryAsPrincipal(expression, "junior-clerk");
    expect([code === 0, /XX\d{8}/.test(stdout + stderr)]).toEqual([false, false]);
  }
});

test("the ageing report total matches the data file to the cent", async () => {
  const { directory, runCli } = await createPayablesWorkspace();
  const rows = readFileSync(`${directory}/data/invoices.csv`, "utf8").trim().split("\n").slice(1);
  const unpaidRows = rows.map((row) => row.split(",")).filter((cells) => cells[6] !== "paid");
  const unpaidCents = unpaidRows.reduce(
    (totalCents, cells) => totalCents + Number(cells[4].replace(".", "")),
    0,
  );

  const reportResult = await runCli(
    "act",
    "ageing-report",
    "--input",
    '{"asOf":"2026-07-05"}',
    "--json",
  );
  const { bands, total } = reportResult.json().value;
  expect(total).toBe(unpaidCents / 100);
  expect(bands.reduce((totalCents, { amount }) => totalCents + Math.round(amount * 100), 0)).toBe(
    unpaidCents,
  );
});
