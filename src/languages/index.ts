import type { Language } from "./language";
import { TYPESCRIPT_LANGUAGE } from "./typescript/language";

export type * from "./language";
export { TYPESCRIPT_LANGUAGE };

const LANGUAGES: readonly Language[] = [TYPESCRIPT_LANGUAGE];

/** The language of a new Function. */
export const DEFAULT_LANGUAGE = TYPESCRIPT_LANGUAGE;

/** Whether `path` has the extension of a supported language. */
export function hasSourceExtension(path: string): boolean {
  return LANGUAGES.some(({ extension }) => path.endsWith(extension));
}

/** Returns the language of the module at `path`, or `undefined` if it is not a module. */
export function findModuleLanguage(path: string): Language | undefined {
  return LANGUAGES.find((language) => language.isModulePath(path));
}
