import fc from "fast-check";
import { expect, test } from "vitest";
import { listChangedProps, findFirstDifference, type ActRecord, type Row } from "../../kernel-sim";
import { openTestWorkspace } from "../guest/testing/run";

const KIND_NAMES = ["Desk", "Lamp"] as const;
const VERBS = ["read", "create", "update", "delete"];
const CAPABILITIES = [
  ...KIND_NAMES.flatMap((kind) => VERBS.map((verb) => `${kind}.${verb}`)),
  "bell.ring",
];

/**
 * One line of a generated Function. Its value is logged, because logs are retained after a denial.
 */
interface GeneratedStep {
  requiredCapabilities: string[];
  code: string;
  /** The kind of the rows that it returns, and the prop that it filters or sorts by. */
  readKind?: string;
  queriedProp?: string;
}

const stepArbitrary: fc.Arbitrary<GeneratedStep> = fc
  .record({
    kind: fc.constantFrom(...KIND_NAMES),
    id: fc.constantFrom("ann1", "ann2", "bob1"),
    prop: fc.constantFrom("owner", "note", "secret"),
    value: fc.constantFrom('"ann"', '"bob"', "crypto.randomUUID()", "sys.now()"),
    token: fc.constantFrom("caps", "{}", "null", '{ "*": true }'),
  })
  .chain(({ kind, id, prop, value, token }) => {
    const createStep = (verb: string, method: string, argumentsText: string): GeneratedStep => ({
      requiredCapabilities: [`${kind}.${verb}`],
      code: `sys.${kind}.${method}(${token}, ${argumentsText})`,
    });
    return fc.constantFrom<GeneratedStep>(
      { ...createStep("read", "find", `"${id}"`), readKind: kind },
      { ...createStep("read", "list", "{}"), readKind: kind },
      {
        ...createStep("read", "list", `{ orderBy: { ${prop}: "desc" } }`),
        readKind: kind,
        queriedProp: prop,
      },
      {
        ...createStep("read", "count", `{ where: { ${prop}: "ann" } }`),
        readKind: kind,
        queriedProp: prop,
      },
      {
        requiredCapabilities: ["Desk.read", "Lamp.read"],
        code: `sys.Desk.list(${token}, { include: ["lamps"] }).flatMap((desk) => desk.lamps)`,
        readKind: "Lamp",
      },
      {
        requiredCapabilities: ["Desk.read", "Lamp.read"],
        code: `sys.Lamp.list(${token}, { include: ["desk"] }).map((lamp) => lamp.desk)`,
        readKind: "Desk",
      },
      createStep("update", "update", `"bob1", { owner: "ann" }`),
      createStep("update", "update", `"${id}", { ${prop}: ${value} }`),
      createStep("create", "create", `{ owner: ${value} }`),
      createStep("delete", "delete", `"${id}"`),
      {
        requiredCapabilities: ["bell.ring"],
        code: `await Promise.all([1, 2].map(() => sys.bell.ring(${token}, { text: ${value} })))`,
      },
    );
  });

const capabilitiesArbitrary = fc
  .subarray(CAPABILITIES, { maxLength: 2 })
  .map((excludedCapabilities) =>
    CAPABILITIES.filter((capability) => !excludedCapabilities.includes(capability)),
  );

const caseArbitrary = fc.record({
  declared: capabilitiesArbitrary,
  granted: capabilitiesArbitrary,
  allowed: capabilitiesArbitrary,
  ownOnly: fc.subarray(CAPABILITIES, { maxLength: 5 }),
  withoutSecret: fc.subarray(CAPABILITIES.filter((capability) => /read|update/.test(capability))),
  steps: fc.array(stepArbitrary, { minLength: 1, maxLength: 4 }),
  seed: fc.string(),
});

type GeneratedCase = typeof caseArbitrary extends fc.Arbitrary<infer T> ? T : never;

function createActRunner({
  declared,
  granted,
  allowed,
  ownOnly,
  withoutSecret,
  steps,
  seed,
}: GeneratedCase) {
  const props = { owner: "string", note: "string?", secret: "string?" };
  const deskRef = { ref: "Desk", as: "desk", inverse: "lamps", optional: true };
  const grants = granted.map((grantedCapability) => ({
    allow: grantedCapability,
    ...(ownOnly.includes(grantedCapability) && {
      where: `${grantedCapability === "bell.ring" ? "input.text" : "self.owner"} == principal.name`,
    }),
    ...(withoutSecret.includes(grantedCapability) && {
      props: ["owner", "note", ...(grantedCapability.startsWith("Lamp") ? ["deskId"] : [])],
    }),
  }));
  const manifest = {
    format: 1,
    name: "Office",
    kinds: {
      Desk: { from: "data/rows.json", props },
      Lamp: { from: "data/rows.json", props: { ...props, deskId: deskRef } },
    },
    functions: { main: { caps: declared } },
    actions: { main: { function: "main" } },
    drivers: {
      bell: { ops: { ring: { input: { text: "string" }, output: "string", mock: "=input.text" } } },
    },
    roles: { clerk: { exports: ["main"], grants } },
    principals: { ann: { role: "clerk" } },
  };
  const rows = ["ann1", "ann2", "bob1"].map((id) => ({
    id,
    owner: id.slice(0, 3),
    secret: "s",
    deskId: id === "ann2" ? "bob1" : "ann2",
  }));
  const lines = steps.map(
    ({ code }) =>
      `try { console.log(JSON.stringify(${code} ?? null)); } catch { console.log("null"); }`,
  );
  const { evaluateAct } = openTestWorkspace(
    new Map([
      ["ringside.yaml", JSON.stringify(manifest)],
      ["data/rows.json", JSON.stringify(rows)],
      [
        "functions/main.ts",
        `import { sys } from "ringside:sdk"; export default async (_, caps) => {\n${lines.join("\n")}\n};`,
      ],
    ]),
  );
  return async (recordToReplay?: ActRecord) => {
    const callResultSources = recordToReplay && { knownCalls: recordToReplay.calls, strict: true };
    return (
      await evaluateAct(recordToReplay ?? { principal: "ann", caps: allowed, seed }, {
        callResultSources,
      })
    ).record;
  };
}

test("RULE-3: no generated Function reads or edits outside declared ∩ granted ∩ allowed", async () => {
  const coverageCounts = { rows: 0, edits: 0, calls: 0, denials: 0 };
  const property = fc.asyncProperty(caseArbitrary, async (testCase) => {
    const record = await createActRunner(testCase)();
    const hasCapability = (capability: string) =>
      [testCase.declared, testCase.granted, testCase.allowed].every((capabilities) =>
        capabilities.includes(capability),
      );
    const assertAuthorized = (capability: string, rows: (Row | null)[], props: string[]) => {
      expect(hasCapability(capability), capability).toBe(true);
      if (testCase.withoutSecret.includes(capability)) expect(props).not.toContain("secret");
      if (testCase.ownOnly.includes(capability))
        for (const row of rows) if (row) expect(row.owner).toBe("ann");
    };

    record.logs.forEach(({ text }, index) => {
      const { requiredCapabilities, readKind, queriedProp } = testCase.steps[index]!;
      expect(requiredCapabilities.filter((capability) => !hasCapability(capability))).toEqual([]);
      if (readKind === undefined) return;
      const rows = [JSON.parse(text)]
        .flat()
        .filter((row) => typeof row === "object" && row !== null);
      assertAuthorized(`${readKind}.read`, rows, [
        ...rows.flatMap(Object.keys),
        queriedProp ?? "id",
      ]);
      coverageCounts.rows += rows.length;
    });
    for (const edit of record.edits) {
      const verb = edit.before === null ? "create" : edit.after === null ? "delete" : "update";
      assertAuthorized(`${edit.kind}.${verb}`, [edit.before, edit.after], listChangedProps(edit));
    }
    for (const { op, input } of record.calls)
      assertAuthorized(op, [{ id: "", owner: input.text! }], []);
    if (
      testCase.steps[record.logs.length]?.requiredCapabilities.some(
        (capability) => !hasCapability(capability),
      )
    ) {
      expect(record).toMatchObject({ outcome: "denied", edits: [] });
      coverageCounts.denials++;
    }
    coverageCounts.edits += record.edits.length;
    coverageCounts.calls += record.calls.length;
  });
  await fc.assert(property, { numRuns: 500 });
  expect(
    Math.min(...Object.values(coverageCounts)),
    JSON.stringify(coverageCounts),
  ).toBeGreaterThan(30);
});

test("RULE-10: every generated Act replays to the same record", async () => {
  const property = fc.asyncProperty(caseArbitrary, async (testCase) => {
    const record = await createActRunner(testCase)();
    const replayedRecord = await createActRunner(testCase)(JSON.parse(JSON.stringify(record)));
    expect(findFirstDifference(record, replayedRecord)).toBeUndefined();
    expect(replayedRecord).toEqual(record);
  });
  await fc.assert(property, { numRuns: 200 });
});
