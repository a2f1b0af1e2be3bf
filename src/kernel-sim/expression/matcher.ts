import { RE2JS, RE2JSException } from "re2js";
import { createByteCache } from "../byte-cache";
import { getOrInsertComputed } from "../get-or-insert-computed";
import { formatValueForError } from "../json";
import { Halt } from "../problem";

const MAX_PATTERN_LENGTH = 2000;
const MAX_PROGRAM_SIZE = 10_000;
const PROGRAM_CACHE_BYTES = 16 * 2 ** 20;
/** Estimates for a compiled program and each of its instructions. */
const PROGRAM_OVERHEAD_BYTES = 2 ** 16;
const INSTRUCTION_BYTES = 200;

const programCache = createByteCache<string, RE2JS>(
  PROGRAM_CACHE_BYTES,
  (program) => PROGRAM_OVERHEAD_BYTES + program.programSize() * INSTRUCTION_BYTES,
);

/**
 * Returns a function that tests whether a string contains a match for the RE2 `pattern`; `^` and
 * `$` anchor it. Matching is linear in the string's length for any pattern.
 * @throws {Halt} `invalid` if `pattern` is malformed or too large.
 */
export function compileMatcher(pattern: string): (text: string) => boolean {
  const program = getOrInsertComputed(programCache, pattern, () => compilePattern(pattern));
  return (text) => program.test(text);
}

function compilePattern(pattern: string): RE2JS {
  const createPatternError = (cause: string): Halt =>
    new Halt("invalid", {
      code: "bad-pattern",
      message: `Invalid pattern ${formatValueForError(pattern)}: ${cause}.`,
      fix: "Write it in RE2 syntax, which has no lookaround and no backreferences.",
    });
  if (pattern.length > MAX_PATTERN_LENGTH)
    throw createPatternError(`it is over ${MAX_PATTERN_LENGTH} characters`);
  try {
    const program = RE2JS.compile(pattern);
    if (program.programSize() > MAX_PROGRAM_SIZE)
      throw createPatternError(`its compiled size is over ${MAX_PROGRAM_SIZE}`);
    return program;
  } catch (error) {
    if (!(error instanceof RE2JSException)) throw error;
    throw createPatternError(error.message.replace("error parsing regexp: ", ""));
  }
}
