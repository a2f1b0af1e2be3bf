import type { Language } from "../language";
import { isModulePath, resolveImport } from "./imports";
import { buildProject, getTypeCheckCacheKey } from "./project";
import {
  listImports,
  renameCallInCode,
  renameFunctionInCode,
  renameKindInCode,
  rewriteMovedImports,
} from "./renames/by-token";
import { generateSdk } from "./sdk/generate-sdk";

export const TYPESCRIPT_LANGUAGE: Language = {
  extension: ".ts",
  isModulePath,
  generateSdk,
  buildProject,
  getTypeCheckCacheKey,
  resolveImport,
  listImports,
  renameKind: renameKindInCode,
  renameFunction: renameFunctionInCode,
  renameCall: renameCallInCode,
  rewriteMovedImports,
};
