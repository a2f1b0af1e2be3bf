import { expect, test } from "vitest";
import { checkRecipe, parseRecipe } from "..";
import {
  duplicateSteps,
  matchSteps,
  moveSteps,
  createStep,
  parseOutline,
  renameBinding,
  getYamlValue,
  renameConflictingBindings,
} from ".";
import { definitions } from "./testing/depot-fixture";

const RECIPE_TEXT = `input:
  truckId: { ref: Truck, as: truck }
steps:
  - let: load # the load
    be: input.truck.load
  - let: load2
    be: load + size('load') + Truck.map(t, t.load + load).sum()
  - for: each
    in: Truck.filter(load, load.load > load2)
    steps:
      - do: depot.book
        with: { weight: =load * each.load }
  - require: load2 > load
    else: load is too high
    field: truckId
return: { load: =load, id: =input.truckId }
`;

const checkRecipeText = (text) =>
  checkRecipe(
    parseRecipe("r", getYamlValue(text, []), () => ({})),
    definitions,
  );
const renameStepBinding = (id, name, text = RECIPE_TEXT) =>
  renameBinding(text, definitions, id, name);

test("renaming load beside load2 changes only its own references", () => {
  expect(renameStepBinding("steps.0", "cargo")).toBe(`input:
  truckId: { ref: Truck, as: truck }
steps:
  - let: cargo # the load
    be: input.truck.load
  - let: load2
    be: cargo + size('load') + Truck.map(t, t.load + cargo).sum()
  - for: each
    in: Truck.filter(load, load.load > load2)
    steps:
      - do: depot.book
        with: { weight: =cargo * each.load }
  - require: load2 > cargo
    else: load is too high
    field: truckId
return: { load: =cargo, id: =input.truckId }
`);
});

test.each([
  ["", /missing/],
  ["load2", /already defined/],
  ["each", /already defined/],
  ["input", /already defined/],
  ["Truck", /already defined/],
  ["two words", /not a valid name/],
  ["in", /not a valid name/],
  ["__proto__", /not a valid name/],
])("renaming load to %j is rejected", (name, message) => {
  expect(() => renameStepBinding("steps.0", name)).toThrow(message);
});

test("a new name is never captured by a macro's variable", () => {
  expect(renameStepBinding("steps.0", "t")).toContain("Truck.map(t2, t2.load + t).sum()");
});

test("a name that two branches bind is renamed in only one of them", () => {
  const buildBranch = (name) => `[{ let: ${name}, be: "1" }, { require: ${name} > 0 }]`;
  const buildRecipeText = (thenName, elseName) =>
    `steps:\n  - if: "true"\n    then: ${buildBranch(thenName)}\n    else: ${buildBranch(elseName)}\n`;
  expect(renameStepBinding("steps.0.then.0", "b", buildRecipeText("a", "a"))).toBe(
    buildRecipeText("b", "a"),
  );
  expect(renameStepBinding("steps.0.else.0", "a", buildRecipeText("a", "b"))).toBe(
    buildRecipeText("a", "a"),
  );
});

test("a result's name can be cleared only while nothing uses it", () => {
  const text = "steps:\n  - run: weigh-truck\n    as: weight\n";
  expect(renameStepBinding("steps.0", "", text)).toBe("steps:\n  - run: weigh-truck\n");
  expect(() => renameStepBinding("steps.0", "", `${text}return: =weight\n`)).toThrow(/missing/);
});

test("duplicated steps get unique names, and their references are updated", () => {
  const { text } = renameConflictingBindings(
    duplicateSteps(RECIPE_TEXT, ["steps.0", "steps.1"]),
    definitions,
  );
  expect(getYamlValue(text, ["steps", 3])).toEqual({
    let: "load4",
    be: "load3 + size('load') + Truck.map(t, t.load + load3).sum()",
  });
  expect(getYamlValue(text, ["return", "load"])).toBe("=load");
  expect(checkRecipeText(text).problems).toEqual([]);
});

test("moving a binding below its use reports a problem at the step that uses it", () => {
  const { text } = moveSteps(RECIPE_TEXT, ["steps.0"], { block: "steps", index: 2 });
  expect(checkRecipeText(text).problems[0]).toMatchObject({ step: "steps.0", field: "be" });
  expect(matchSteps(parseOutline(RECIPE_TEXT), parseOutline(text)).get("steps.0")).toBe("steps.1");
});

test("a new step uses the nearest object of the required kind, and an unused name", () => {
  const { scopes } = checkRecipeText(RECIPE_TEXT);
  const stepChoice = { type: "run", target: "weigh-truck" } as const;
  expect(createStep(stepChoice, definitions, scopes.get("steps.2.steps"), ["weighTruck"])).toEqual({
    run: "weigh-truck",
    with: { truckId: "=each.id" },
    as: "weighTruck2",
  });
  expect(createStep(stepChoice, definitions, scopes.get("steps.0"), []).with).toEqual({
    truckId: "=input.truckId",
  });
});

test("a new loop uses an object's only list, and a required boolean defaults to false", () => {
  const scope = checkRecipeText(RECIPE_TEXT).scopes.get("steps.0");
  expect(createStep({ type: "for" }, definitions, scope, [])).toMatchObject({
    for: "crate",
    in: "input.truck.crates",
  });
  expect(createStep({ type: "do", target: "Crate.create" }, definitions, scope, []).with).toEqual({
    truckId: "=input.truckId",
    sealed: false,
  });
});

test.each(["constructor", "toString"])("a binding can be renamed to %s and back", (name) => {
  expect(checkRecipeText(renameStepBinding("steps.0", name)).problems).toEqual([]);
  expect(renameStepBinding("steps.0", "load", renameStepBinding("steps.0", name))).toBe(
    RECIPE_TEXT,
  );
});

test("when one of two identical steps is edited, both match their old ids", () => {
  const buildTwoStepOutline = (firstTest) =>
    parseOutline(`steps: [{ require: "${firstTest}" }, { require: "" }]`);
  expect(Object.fromEntries(matchSteps(buildTwoStepOutline(""), buildTwoStepOutline("x")))).toEqual(
    {
      "steps.0": "steps.0",
      "steps.1": "steps.1",
    },
  );
});
