declare module "core-js-pure/stable/*" {
  const implementation: unknown;
  export default implementation;
}
