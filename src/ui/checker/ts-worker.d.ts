declare module "monaco-editor/languages/features/typescript/ts.worker" {
  export const ts: { readonly typescript: typeof import("typescript") };
  export const libFileMap: Readonly<Record<string, string>>;
}
