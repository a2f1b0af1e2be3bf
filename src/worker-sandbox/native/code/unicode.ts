/** Each Unicode version adds characters, so the count identifies the version. */
export function countAssignedCharacters(): number {
  let characterCount = 0;
  for (let codePoint = 0; codePoint < 0x4_0000; codePoint++) {
    if (/\p{Assigned}/u.test(String.fromCodePoint(codePoint))) characterCount++;
  }
  return characterCount;
}

/** The result of `countAssignedCharacters` in the interpreter, which has Unicode 17. */
export const INTERPRETER_CHARACTER_COUNT = 167_977;

let isVersionDifferent: boolean | undefined;

export function hasUnicodeVersionMismatch(): boolean {
  return (isVersionDifferent ??= countAssignedCharacters() !== INTERPRETER_CHARACTER_COUNT);
}
