import type { Builtin } from "./builtin";
import { CONVERSION_BUILTINS } from "./conversions";
import { DATE_BUILTINS } from "./dates";
import { LIST_BUILTINS } from "./lists";
import { NUMBER_BUILTINS } from "./numbers";
import { TEXT_BUILTINS } from "./text";

export const BUILTINS: ReadonlyMap<string, Builtin> = new Map(
  [
    ...LIST_BUILTINS,
    ...NUMBER_BUILTINS,
    ...TEXT_BUILTINS,
    ...DATE_BUILTINS,
    ...CONVERSION_BUILTINS,
  ].map((builtin) => [builtin.name, builtin]),
);
