import { expect, test } from "vitest";
import { runCli } from "../../src/cli/testing/run-cli";
import { copyExternalWorkspace } from "./external-workspace";

const runShell = (
  principal: string,
  stdin: string,
  directory = copyExternalWorkspace("northwind"),
) => runCli(directory, ["shell", "--as", principal], { stdin });

test("on Northwind, audit can list orders but cannot compile an update", async () => {
  const listResult = await runShell("audit", "Order.list({ limit: 3 }).map((order) => order.id)");
  expect(listResult.json()).toEqual(["10248", "10249", "10250"]);
  const updateResult = await runShell(
    "audit",
    'console.log("ran")\nOrder.update("10248", { freight: 0 })',
  );
  expect(updateResult).toMatchObject({
    code: 65,
    stdout: "",
    stderr: expect.stringContaining("Order.update is not among your exports"),
  });
  expect(updateResult.stderr).not.toContain("log: ran");
});

test(":commands differs between audit and nancy", async () => {
  const [auditCommands, nancyCommands] = [
    (await runShell("audit", ":commands")).stdout,
    (await runShell("nancy", ":commands")).stdout,
  ];
  const checkCommandPresence = (text: string) =>
    ["Order.list(", "Customer.list(", "act.shipOrder("].map((call) => text.includes(call));
  expect(checkCommandPresence(auditCommands)).toEqual([true, true, false]);
  expect(checkCommandPresence(nancyCommands)).toEqual([true, false, true]);
});

test("a clerk can ship their own order through the shell, but not another clerk's", async () => {
  const directory = copyExternalWorkspace("northwind");
  const script = 'await act.shipOrder({ orderId: "11019" })\n:apply\nOrder.get("11019").tracking';
  expect(await runShell("nancy", script, directory)).toMatchObject({ code: 77, stdout: "" });
  expect(await runShell("michael", script, directory)).toMatchObject({
    code: 0,
    stdout: '{"tracking":"TRK-11019"}\n"TRK-11019"\n',
  });
});
