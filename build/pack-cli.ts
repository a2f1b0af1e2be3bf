// Adds the built CLI, with everything that `ringside test` loads, to the site as one zip.
// "Run in Node" mounts it, so that nothing has to be installed there.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { zipSync } from "fflate";

const listFiles = (directory: string, namePattern: RegExp): string[] =>
  readdirSync(directory)
    .filter((name) => namePattern.test(name))
    .map((name) => `${directory}/${name}`);

const paths = [
  "package.json",
  ...listFiles("dist/node", /\.(js|wasm)$/),
  ...listFiles("node_modules/quickjs-wasi", /^(package\.json|LICENSE|quickjs\.wasm)$/),
  ...listFiles("node_modules/typescript", /^(package\.json|LICENSE\.txt)$/),
  ...listFiles("node_modules/typescript/lib", /^(typescript\.js|lib\.(es|decorators).*)$/),
];
const files = Object.fromEntries(paths.map((path) => [path, readFileSync(path)]));
writeFileSync("dist/site/cli.zip", zipSync(files));
