import { expect, test } from "vitest";
import { renameRecipeInput } from ".";

const buildFiles = (id = "truckId", link = "truck") =>
  new Map(
    Object.entries({
      "ringside.yaml": `format: 1
kinds:
  Truck: { props: { load: number } }
functions:
  check-note: { input: { note: string? }, pure: true }
actions:
  weigh:
    recipe: weigh
    validate:
      - require: input.${link}.load > 0 # not empty
        else: =input.${id} + ' is empty'
        field: ${id}
      - function: check-note
  weigh-all:
    recipe: weigh-all
    validate: [{ require: input.truckId != 'x', field: truckId }]
`,
      "functions/check-note.ts": "export default () => {};",
      "recipes/weigh.yaml": `input:
  ${id}: { ref: Truck, as: ${link} }
  note: string?
steps:
  - let: truckId
    be: [1, 2]
  - require: input.${link}.load < 9
    field: ${id}
return: { truckId: =input.${id} }
`,
      "recipes/weigh-all.yaml": `input: { truckId: { ref: Truck } }
steps:
  - do: weigh
    with: { ${id}: =input.truckId }
`,
      "tests/weighs.yaml": `action: weigh
input: { ${id}: "1" }
expect: { errors: [{ field: ${id} }] }
`,
      "tests/weighs-all.yaml": `action: weigh-all\ninput: { truckId: "1" }\nexpect: { outcome: ok }\n`,
    }),
  );

test.each(["vanId", "constructor", "toString"])(
  "renaming an input to %s updates validations, tests and other recipes, and is reversible",
  (name) => {
    expect(renameRecipeInput(buildFiles(), "weigh", "truckId", name)).toEqual(buildFiles(name));
    expect(renameRecipeInput(buildFiles(name), "weigh", name, "truckId")).toEqual(buildFiles());
  },
);

test("renaming an input's link updates its references", () => {
  expect(renameRecipeInput(buildFiles(), "weigh", "truck", "van")).toEqual(
    buildFiles("truckId", "van"),
  );
});

test.each([
  ["truckId", "truck", /in use/],
  ["truck", "note", /in use/],
  ["truckId", "", /is not a valid name/],
  ["truckId", "__proto__", /is not a valid name/],
  ["truckId", "truck.id", /An expression uses truckId/],
  ["note", "remark", /check-note, which validates weigh/],
])("renaming %s to %j is rejected", (from, to, message) => {
  expect(() => renameRecipeInput(buildFiles(), "weigh", from, to)).toThrow(message);
});
