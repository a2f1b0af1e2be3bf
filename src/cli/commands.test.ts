import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { createTempDirectory, runCli } from "./testing/run-cli";

const SHIP_ARGS = ["act", "ship-order", "--input", '{"orderId":"1042"}'];
const CANCEL_ARGS = ["act", "cancel-order", "--input", '{"orderId":"1046"}'];
const STATUS_QUERY_ARGS = ["query", "Order.get('1042').status"];

async function createShopWorkspace() {
  const directory = createTempDirectory();
  expect((await runCli(directory, ["init", "."])).code).toBe(0);
  const editFile = (path, searchText, replacementText) => {
    const text = readFileSync(join(directory, path), "utf8");
    expect(text).toContain(searchText);
    writeFileSync(join(directory, path), text.replace(searchText, replacementText));
  };
  return { directory, editFile, runCommand: (argv, options?) => runCli(directory, argv, options) };
}

describe("act", () => {
  test("a preview prints its diff and its value, and stores nothing", async () => {
    const { runCommand, directory } = await createShopWorkspace();
    const { code, stdout, stderr } = await runCommand(SHIP_ARGS);
    expect([code, JSON.parse(stdout)]).toEqual([0, { tracking: expect.stringContaining("1042") }]);
    expect(stderr).toMatch(/~ Order 1042\n +status +"open" → "shipped"/);
    expect(stderr).not.toContain("\u001b");
    expect((await runCommand(STATUS_QUERY_ARGS)).json()).toBe("open");
    expect((await runCommand(["log"])).json()).toEqual([]);
    expect(existsSync(join(directory, ".ringside"))).toBe(false);
  });

  test("on a TTY the diff is coloured, and a string is printed without quotes", async () => {
    const { runCommand } = await createShopWorkspace();
    expect((await runCommand(SHIP_ARGS, { terminal: true })).stderr).toContain("\u001b[32m");
    expect((await runCommand(STATUS_QUERY_ARGS, { terminal: true })).stdout).toBe("open\n");
  });

  test("--apply commits once; the Act is in the log, replays, and can be reverted", async () => {
    const { runCommand } = await createShopWorkspace();
    const { id, applied } = (await runCommand([...SHIP_ARGS, "--apply", "--json"])).json();
    expect([applied, (await runCommand(STATUS_QUERY_ARGS)).json()]).toEqual([true, "shipped"]);
    const secondResult = await runCommand([...SHIP_ARGS, "--apply", "--json"]);
    expect([secondResult.code, secondResult.json().errors[0].message]).toEqual([
      1,
      "Order 1042 is already shipped",
    ]);

    expect((await runCommand(["log"])).json()).toMatchObject([
      { id, action: "ship-order", applied: true },
    ]);
    expect((await runCommand(["replay", id, "--trace"])).stdout).toMatch(
      /ship-order\.ts:17:\d+ +call +carrier\.book/,
    );
    expect((await runCommand([...STATUS_QUERY_ARGS, "--at", "0"])).json()).toBe("open");
    expect((await runCommand(["revert", id, "--apply"])).code).toBe(0);
    expect((await runCommand(STATUS_QUERY_ARGS)).json()).toBe("open");
    expect((await runCommand([...STATUS_QUERY_ARGS, "--at", id])).json()).toBe("shipped");
  });

  test("RULE-2, RULE-4: a missing capability does not compile, and a cast is denied even in a try", async () => {
    const { runCommand, editFile } = await createShopWorkspace();
    editFile("ringside.yaml", "        Product.update,\n", "");
    const compileFailure = await runCommand([...SHIP_ARGS, "--json"]);
    expect([compileFailure.code, compileFailure.json().errors[0]]).toMatchObject([
      65,
      { file: "functions/ship-order.ts", line: 11 },
    ]);
    expect((await runCommand(["check"])).code).toBe(65);
    expect((await runCommand(CANCEL_ARGS)).code).toBe(0);

    const updateStatement = "sys.Product.update(caps, product.id, { unitsInStock: left });";
    editFile(
      "functions/ship-order.ts",
      updateStatement,
      `try { ${updateStatement.replace("caps", "caps as never")} } catch {}`,
    );
    const deniedResult = await runCommand([...SHIP_ARGS, "--json"]);
    expect([deniedResult.code, deniedResult.json().errors[0]]).toMatchObject([
      77,
      { capability: "Product.update", line: 11 },
    ]);
  });

  test("control characters in a Function's log are escaped", async () => {
    const { runCommand, editFile } = await createShopWorkspace();
    editFile(
      "functions/ship-order.ts",
      "  return {",
      '  console.log("\\u001b]0;title\\u0007");\n  return {',
    );
    expect((await runCommand(SHIP_ARGS)).stderr).toContain("log: \\u001b]0;title\\u0007");
  });
});

describe("records", () => {
  test.each([
    ["ringside.yaml", "would-overwrite"],
    [".ringside/journal.db", "would-overwrite"],
    ["functions", "would-overwrite"],
    ["absent/act.json", "file-error"],
  ])("--record %s is rejected before the Act runs", async (file, code) => {
    const { runCommand } = await createShopWorkspace();
    await runCommand([...CANCEL_ARGS, "--apply"]);
    const result = await runCommand([...SHIP_ARGS, "--apply", "--json", "--record", file]);
    expect([result.code, result.json().errors[0].code]).toEqual([65, code]);
    expect((await runCommand(STATUS_QUERY_ARGS)).json()).toBe("open");
  });

  test("a record replays in an empty directory, and diverges if a Call result is altered", async () => {
    const { runCommand } = await createShopWorkspace();
    const emptyDirectory = createTempDirectory();
    const file = join(emptyDirectory, "act.json");
    await runCommand([...SHIP_ARGS, "--record", file]);
    expect((await runCli(emptyDirectory, ["replay", "act.json"])).code).toBe(0);

    const record = JSON.parse(readFileSync(file, "utf8"));
    record.calls[0].output.tracking = "OTHER";
    writeFileSync(file, JSON.stringify(record));
    const alteredReplay = await runCli(emptyDirectory, ["replay", "act.json", "--json"]);
    expect([alteredReplay.code, alteredReplay.json().outcome]).toEqual([75, "diverged"]);
    expect(readdirSync(emptyDirectory)).toEqual(["act.json"]);
    expect((await runCommand(["apply", file])).code).toBe(75);
    expect((await runCommand(STATUS_QUERY_ARGS)).json()).toBe("open");
  });

  test("RULE-11: applying a record twice returns the first commit", async () => {
    const { runCommand } = await createShopWorkspace();
    await runCommand([...SHIP_ARGS, "--record", "act.json"]);
    const [firstResult, secondResult] = [
      await runCommand(["apply", "act.json", "--json"]),
      await runCommand(["apply", "act.json", "--json"]),
    ];
    expect([secondResult.code, secondResult.json()]).toEqual([0, firstResult.json()]);
    expect((await runCommand(["log"])).json()).toHaveLength(1);
  });

  test("replay --all --current lists the Acts that diverge with the current code", async () => {
    const { runCommand, editFile } = await createShopWorkspace();
    const { id } = (await runCommand([...SHIP_ARGS, "--apply", "--json"])).json();
    await runCommand([...CANCEL_ARGS, "--apply"]);
    editFile("functions/ship-order.ts", "unitsInStock: left", "unitsInStock: left + 1");
    expect((await runCommand(["replay", "--all"])).code).toBe(0);
    const backtestResult = await runCommand(["replay", "--all", "--current"]);
    expect([backtestResult.code, backtestResult.json()]).toMatchObject([
      75,
      { total: 2, diverged: [{ id }] },
    ]);
  });
});

test("test exits with 1 when an expectation fails", async () => {
  const { runCommand, editFile } = await createShopWorkspace();
  expect(await runCommand(["test"])).toMatchObject({
    code: 0,
    stderr: expect.stringContaining("7 passed, 0 failed"),
  });
  editFile("functions/ship-order.ts", "unitsInStock: left", "unitsInStock: left + 1");
  expect(await runCommand(["test", "ships-an-order"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("unitsInStock"),
  });
});

test("query prints CSV with decimals at full scale, and escapes formulas", async () => {
  const { runCommand } = await createShopWorkspace();
  const { stdout } = await runCommand([
    "query",
    "Product.take(1).map(p, {'name': '=1+1', 'price': p.price - p.price})",
    "--format",
    "csv",
  ]);
  expect(stdout.trim().split(/\r?\n/).at(-1)).toMatch(/^"?'=1\+1"?,0\.00$/);
});

test("export writes applied edits to data files, and changes no object", async () => {
  const { runCommand, directory, editFile } = await createShopWorkspace();
  editFile("ringside.yaml", "kinds:\n", "kinds:\n  Note:\n    props: { text: string }\n");
  const steps = [
    { do: "Note.create", with: { id: "007", text: "+44 =1" } },
    { do: "Note.create", with: { id: "gone", text: "" } },
    {
      do: "OrderLine.delete",
      with: { id: (await runCommand(["query", "OrderLine[0].id"])).json() },
    },
  ];
  const applySteps = (...editSteps) =>
    runCommand(["act", "objects.edit", "--apply", "--input", JSON.stringify({ steps: editSteps })]);
  await runCommand([...SHIP_ARGS, "--apply"]);
  expect((await applySteps(...steps)).code).toBe(0);
  await applySteps({ do: "Note.update", with: { id: "gone", text: "NULL" } });
  expect((await runCommand(["export"])).stderr).toContain("data/orders.csv is not deleted");
  await applySteps({ do: "Note.delete", with: { id: "gone" } });

  const ALL_OBJECTS_QUERY_ARGS = ["query", "{'a': Note, 'b': Order, 'c': OrderLine, 'd': Product}"];
  const objects = (await runCommand(ALL_OBJECTS_QUERY_ARGS)).json();
  expect((await runCommand(["export"])).json().written).toEqual([
    { kind: "Note", file: "data/note.json", count: 1 },
  ]);
  expect((await runCommand(ALL_OBJECTS_QUERY_ARGS)).json()).toEqual(objects);
  expect((await runCommand(["replay", "--all"])).code).toBe(0);
  rmSync(join(directory, ".ringside"), { recursive: true });
  expect((await runCommand(ALL_OBJECTS_QUERY_ARGS)).json()).toEqual(objects);
});

test("init appends .ringside/ to an existing .gitignore", async () => {
  const directory = createTempDirectory({ ".gitignore": "dist" });
  await runCli(directory, ["init", ".", "--example", "empty"]);
  expect(readFileSync(join(directory, ".gitignore"), "utf8")).toBe("dist\n.ringside/\n");
});

test("check writes editor files, and still succeeds if it cannot write them", async () => {
  const manifest = { "ringside.yaml": "format: 1" };
  const [writableDirectory, unwritableDirectory] = [
    createTempDirectory(manifest),
    createTempDirectory({ ...manifest, ".vscode": "" }),
  ];
  await runCli(writableDirectory, ["check"]);
  const settings = JSON.parse(
    readFileSync(join(writableDirectory, ".vscode/settings.json"), "utf8"),
  );
  const schemaPaths = Object.keys(settings["yaml.schemas"]);
  expect(schemaPaths.filter((file) => existsSync(join(writableDirectory, file)))).toHaveLength(3);
  expect(await runCli(unwritableDirectory, ["check"])).toMatchObject({
    code: 0,
    stderr: expect.stringContaining("Could not write the editor files"),
  });
});

test("check exits with 78 when it reaches a limit", async () => {
  const directory = createTempDirectory({
    "ringside.yaml": "format: 1\nfunctions: { f: {} }",
    // The random comment ensures that no type-check result is cached for this text.
    "functions/f.ts": `export default () => {}; // ${crypto.randomUUID()}`,
  });
  expect((await runCli(directory, ["check", "--limit", "compileTime=0"])).code).toBe(78);
});

test("an unsafe integer in a json input is rejected", async () => {
  const directory = createTempDirectory({
    "ringside.yaml": "format: 1\nactions: { keep: { recipe: keep } }",
    "recipes/keep.yaml": "input: { v: json }\nsteps: []",
  });
  const stdin = '{"v":{"id":9007199254740993}}';
  const { code, stderr } = await runCli(directory, ["act", "keep", "--input", "@-"], { stdin });
  expect([code, stderr]).toEqual([65, expect.stringContaining("9007199254740993")]);
});

test("init overwrites nothing", async () => {
  const directory = createTempDirectory({ "ringside.yaml": "mine" });
  expect((await runCli(directory, ["init", "."])).code).toBe(65);
  expect(readdirSync(directory)).toEqual(["ringside.yaml"]);
});

test("each type of failure has its own exit code and an actionable message", async () => {
  const { runCommand } = await createShopWorkspace();
  const testCases = [
    [["act"], 2, "missing required argument"],
    [
      [...SHIP_ARGS, "--caps", "Order.read,Order.update"],
      2,
      "--caps Order.read --caps Order.update",
    ],
    [[...SHIP_ARGS, "--caps", "Ordr.*"], 2, "matches nothing"],
    [[...SHIP_ARGS, "--limit", "stepz=1"], 2, "Did you mean steps?"],
    [[...SHIP_ARGS, "--live", "carier"], 2, "Did you mean carrier?"],
    [[...SHIP_ARGS, "--secret", "TOKEN"], 2, "not set"],
    [["open", "--port", "99999"], 2, "from 0 to 65535"],
    [["export", "--as", "auditor"], 2, "would be lost"],
    [["act", "ship-ordr"], 65, "Did you mean ship-order?"],
    [["act", "ship-order", "--input", "{orderId: 1}"], 65, "not valid JSON"],
    [["act", "ship-order", "--input", '{"orderId":"9"}'], 65, "does not exist"],
    [["query", "Order.map(o, o.totl)"], 65, "Did you mean total?"],
    [["query", "Order.get('9')"], 70, "There is no Order"],
    [[...SHIP_ARGS, "--as", "auditor"], 77, "not exported"],
    [[...SHIP_ARGS, "--caps", "*.read"], 77, "--caps Product.update"],
    [[...SHIP_ARGS, "--limit", "edits=1"], 78, "--limit edits=N"],
  ];
  for (const [argv, code, expectedMessage] of testCases) {
    expect([argv, await runCommand(argv)]).toMatchObject([
      argv,
      { code, stdout: "", stderr: expect.stringContaining(expectedMessage) },
    ]);
  }
});
