import assert from "node:assert/strict";
import { openSession } from "../src/host/node.ts";
import { measureTiming, type BenchmarkRow, type Timing } from "./measure.ts";

const OBJECT_COUNT = 100_000;
const SCENARIO_NAME = "A one-object edit among 100,000";
const INVARIANTS_YAML = `    unique: [email]
    validate:
      - { require: "self.balance >= 0", else: Overdrawn }`;

async function measureEdits(invariantsYaml: string): Promise<Timing> {
  const rows = Array.from(
    { length: OBJECT_COUNT },
    (_, accountIndex) => `${accountIndex},user${accountIndex}@mail.example,${accountIndex % 500}\n`,
  );
  const manifest = `format: 1
name: Accounts
kinds:
  Account:
    from: data/accounts.csv
    props: { email: string, balance: integer }
${invariantsYaml}`;
  const files = new Map([
    ["ringside.yaml", manifest],
    ["data/accounts.csv", `id,email,balance\n${rows.join("")}`],
  ]);
  const session = await openSession({ files });
  let editCount = 0;
  const editAccount = (email: string): ReturnType<typeof session.act> => {
    const steps = [
      {
        do: "Account.update",
        with: { id: `${(++editCount * 7919) % OBJECT_COUNT}`, email, balance: editCount },
      },
    ];
    return session.act({ action: "objects.edit", input: { steps } });
  };
  const timing = await measureTiming(() => editAccount(`new${editCount}@mail.example`), {
    runCount: 5000,
    assertResult: (record) => assert(record.applied && record.edits.length === 1),
  });
  assert.equal(
    (await editAccount("user0@mail.example")).outcome,
    invariantsYaml ? "refused" : "ok",
  );
  await session.close();
  return timing;
}

export default async function (): Promise<BenchmarkRow[]> {
  const [invariantTiming, baselineTiming] = [
    await measureEdits(INVARIANTS_YAML),
    await measureEdits(""),
  ];
  const target = {
    text: "at most 2× without",
    isMet: invariantTiming.median <= 2 * baselineTiming.median,
  };
  return [
    {
      scenario: SCENARIO_NAME,
      implementation: "Ringside, under unique and validate",
      ...invariantTiming,
      target,
    },
    { scenario: SCENARIO_NAME, implementation: "Ringside, without", ...baselineTiming },
  ];
}
