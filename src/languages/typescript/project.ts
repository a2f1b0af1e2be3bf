import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, utf8ToBytes } from "@noble/hashes/utils.js";
import type { Definitions } from "../../kernel-sim";
import type { TypeCheckProject } from "../language";
import { ABSENT_GLOBALS, ABSENT_MEMBERS } from "./absent-names";
import { COMPILER_OPTIONS } from "./compiler-options";
import { isModulePath } from "./imports";
import { generateSdk } from "./sdk/generate-sdk";
import { WEB_GLOBAL_DECLARATIONS } from "./standard-library";

/** Increment this with any change to the checker that changes a `TypeCheckResult`. */
const RESULT_FORMAT_VERSION = 4;

export function buildProject(
  definitions: Definitions,
  files: ReadonlyMap<string, string>,
): TypeCheckProject {
  const functions = [...definitions.functions.values()];
  return {
    sdk: generateSdk(definitions),
    modules: new Map([...files].filter(([path]) => isModulePath(path))),
    functions: new Map(
      functions.map(({ name, file, caps, pure }) => [name, { name, file, caps, pure }]),
    ),
  };
}

/**
 * Projects with equal keys have equal results. Data, recipes, roles and tests do not affect the
 * key.
 */
export function getTypeCheckCacheKey(
  { sdk, modules }: TypeCheckProject,
  hashText = hashSha256,
): string {
  const checkerSettings = [
    COMPILER_OPTIONS,
    WEB_GLOBAL_DECLARATIONS,
    [...ABSENT_GLOBALS],
    [...ABSENT_MEMBERS],
  ];
  const sortedModules = [...modules].sort(([a], [b]) => (a < b ? -1 : 1));
  return hashText(JSON.stringify([RESULT_FORMAT_VERSION, checkerSettings, sdk, sortedModules]));
}

function hashSha256(text: string): string {
  return bytesToHex(sha256(utf8ToBytes(text)));
}
