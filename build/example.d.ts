declare module "example:*" {
  export const files: ReadonlyMap<string, string>;
}
