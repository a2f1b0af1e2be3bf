import { Halt } from "../../kernel-sim";

export function createStackLimitError(): Halt {
  return new Halt("limit", {
    code: "too-deep",
    field: "stack",
    message: "The stack limit was reached: function calls are nested too deeply.",
    fix: "Add a base case to the recursion, or use a loop with an explicit stack.",
  });
}
