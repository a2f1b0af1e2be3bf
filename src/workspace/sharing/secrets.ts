import { Halt } from "../../kernel-sim";
import { MANIFEST_FILE, type Files } from "../files";
import { loadWorkspace } from "../load";
import type { WorkspaceBundle } from "./bundle";

const CREDENTIAL_NAME_PATTERN = /auth|key|token|secret|cookie|password|signature/i;

/**
 * Describes each value that looks like a credential but is hard-coded instead of a `{secret.NAME}`.
 */
export function findHardCodedCredentials(files: Files): string[] {
  const { drivers, ops } = loadWorkspace(files).definitions;
  const credentialFields = [
    ...[...drivers.values()].map(({ name, oauth }) => [name, "client secret", oauth?.clientSecret]),
    ...[...ops.values()].flatMap(({ driver, http }) => {
      const query = new URLSearchParams(http?.url.split("?")[1]);
      return [...(http?.headers ?? []), ...query].map((nameAndValue) => [driver, ...nameAndValue]);
    }),
  ];
  const lines = credentialFields
    .filter(
      ([, name = "", text]) => CREDENTIAL_NAME_PATTERN.test(name) && text && !text.includes("{"),
    )
    .map(([driver, name]) => `The ${name} of ${driver}, which is hard-coded in ${MANIFEST_FILE}`);
  return [...new Set(lines)];
}

/** A shorter secret, such as `1`, would match almost any text by chance. */
const MIN_SECRET_LENGTH = 6;

/**
 * Throws a `Halt` if `bundle` contains one of `secrets`, which happens only if a user pasted it
 * there.
 */
export function assertNoSecrets(
  bundle: WorkspaceBundle,
  secrets: Iterable<readonly [name: string, value: string]>,
): void {
  const searchableSecrets = [...secrets]
    .map(([name, value]) => [name, value.trim()] as const)
    .filter(([, value]) => value.length >= MIN_SECRET_LENGTH);
  if (searchableSecrets.length === 0) return;
  const serializedRecords = JSON.stringify([bundle.journal, bundle.opening]);
  for (const [name, value] of searchableSecrets) {
    // Verbatim, JSON-escaped and URL-encoded.
    const encodedValues = [value, JSON.stringify(value).slice(1, -1), encodeURIComponent(value)];
    const containsSecret = (text: string): boolean =>
      encodedValues.some((encodedValue) => text.includes(encodedValue));
    const [file] = [...bundle.files].find(([, text]) => containsSecret(text)) ?? [];
    if (file === undefined && !containsSecret(serializedRecords)) continue;
    throw new Halt("invalid", {
      code: "secret-in-workspace",
      file,
      message: `The value of the secret ${name} appears in ${file ?? "an Act, or in a file version that an Act ran on"}.`,
      fix: file
        ? `Replace it with {secret.${name}}.`
        : "Exclude the journal, or share only the code.",
    });
  }
}
