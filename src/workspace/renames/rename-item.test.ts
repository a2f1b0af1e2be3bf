import { describe, expect, test } from "vitest";
import { renameWorkspaceItem, renameFunctionInput } from ".";
import { loadWorkspace } from "..";
import { readWorkspaceDirectory } from "../node";

const shopFiles = readWorkspaceDirectory("examples/shop");
const applyChanges = (files, changes) =>
  new Map([...new Map([...files, ...changes])].filter(([, text]) => text !== null));

describe("renaming", () => {
  test.each([
    ["function", "reorder-quantity", "how-many"],
    ["function", "ship-order", "send-off"],
    ["recipe", "restock", "refill"],
    ["action", "ship-order", "dispatch"],
    ["driver", "mail", "post"],
    ["driver", "carrier", "courier"],
    ["op", "carrier.book", "carrier.reserve"],
    ["role", "packer", "shipper"],
    ["file", "data/orders.csv", "data/sales.csv"],
  ] as const)("renaming the %s %s updates every reference, and is reversible", (type, from, to) => {
    const renamedFiles = applyChanges(shopFiles, renameWorkspaceItem(shopFiles, type, from, to));
    expect(renamedFiles).not.toEqual(shopFiles);
    expect(loadWorkspace(renamedFiles).problems).toEqual([]);
    expect(applyChanges(renamedFiles, renameWorkspaceItem(renamedFiles, type, to, from))).toEqual(
      shopFiles,
    );
  });

  test("updates references in code", () => {
    const getFunctionSource = (changes: Map<string, string | null>, name: string) =>
      changes.get(`functions/${name}.ts`);
    expect(
      getFunctionSource(
        renameWorkspaceItem(shopFiles, "function", "ship-order", "send-off"),
        "send-off",
      ),
    ).toContain('Fn<"send-off">');
    expect(
      getFunctionSource(
        renameWorkspaceItem(shopFiles, "driver", "carrier", "fed-ex"),
        "ship-order",
      ),
    ).toContain('sys["fed-ex"].book(');
  });

  test("moving a module updates its imports and the imports of it", () => {
    const files = new Map([
      ...shopFiles,
      ["functions/lib/money.ts", `import x from '../ship-order.ts';\nexport * from "./tax";`],
      ["functions/lib/tax/index.ts", `import "../money"; // from "../money"\nlet a = "../money";`],
    ]);
    expect(
      Object.fromEntries(
        renameWorkspaceItem(files, "file", "functions/lib/money.ts", "functions/cash.ts"),
      ),
    ).toEqual({
      "functions/lib/money.ts": null,
      "functions/cash.ts": `import x from './ship-order.ts';\nexport * from "./lib/tax/index";`,
      "functions/lib/tax/index.ts": `import "../../cash"; // from "../money"\nlet a = "../money";`,
    });
    expect(
      renameWorkspaceItem(files, "function", "ship-order", "send").get("functions/lib/money.ts"),
    ).toContain("'../send.ts'");
  });

  test("renaming a role updates comparisons with principal.role", () => {
    const buildRecipe = (role) => `steps:
  - require: principal.role != '${role}' && principal.name != 'buyer'
  - if: principal.role in ['packer', '${role}'] || "${role}" == principal.role
    then: []
return: "={'${role}': 'buyer'}[principal.role]"
`;
    const files = new Map(shopFiles).set("recipes/note.yaml", buildRecipe("buyer"));
    expect(renameWorkspaceItem(files, "role", "buyer", "agent").get("recipes/note.yaml")).toBe(
      buildRecipe("agent"),
    );
  });

  test("renaming a Function's input updates validations, tests and the steps that run it", () => {
    const renamedInputFiles = renameFunctionInput(shopFiles, "ship-order", "orderId", "id");
    expect(renamedInputFiles.get("tests/ships-an-order.yaml")).toContain('input: { id: "1042" }');
    expect(renamedInputFiles.get("tests/ships-an-order.yaml")).toContain(
      '{ orderId: "1042", country',
    );
    const renamedLinkFiles = renameFunctionInput(shopFiles, "ship-order", "order", "sale");
    expect(renamedLinkFiles.get("ringside.yaml")).toContain("input.sale.status");
    const renamedStepFiles = renameFunctionInput(
      shopFiles,
      "reorder-quantity",
      "productId",
      "item",
    );
    expect(renamedStepFiles.get("recipes/restock.yaml")).toContain("item: =");
  });

  test("a name that would overwrite a module or break the workspace is rejected", () => {
    const files = new Map(shopFiles).set("functions/money.ts", "export const cents = 100;");
    expect(() => renameWorkspaceItem(files, "function", "ship-order", "money")).toThrow(
      "already exists",
    );
    expect(() => renameWorkspaceItem(shopFiles, "role", "buyer", "owner")).toThrow(
      "reserved for the built-in role",
    );
    expect(() => renameWorkspaceItem(shopFiles, "driver", "mail", "history")).toThrow(
      "is a reserved name",
    );
  });

  test("a value that only resembles the name is unchanged", () => {
    const recipe =
      "steps:\n  - do: mail.send\n    with: { to: mail.example.com, subject: mail.send }\n";
    const files = new Map(shopFiles).set("recipes/note.yaml", recipe);
    expect(renameWorkspaceItem(files, "driver", "mail", "post").get("recipes/note.yaml")).toBe(
      recipe.replace("do: mail", "do: post"),
    );
  });
});
