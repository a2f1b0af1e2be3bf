// Writes the licence of each library that is bundled into dist/, as most licences require.
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join, resolve } from "node:path";
import ts from "typescript";

interface PackageManifest {
  readonly name: string;
  readonly version: string;
  readonly license?: string;
  readonly dependencies?: Readonly<Record<string, string>>;
  readonly devDependencies?: Readonly<Record<string, string>>;
}

const readTextFile = (...pathSegments: string[]): string =>
  readFileSync(join(...pathSegments), "utf8");
const readPackageManifest = (directory: string): PackageManifest =>
  JSON.parse(readTextFile(directory, "package.json"));

function findPackageDirectory(name: string, dependentDirectory: string): string {
  const searchPaths =
    createRequire(join(dependentDirectory, "package.json")).resolve.paths("a-package") ?? [];
  return searchPaths.map((searchPath) => join(searchPath, name)).find(existsSync)!;
}

/** Returns the specifiers that a TypeScript file imports, or that a style sheet references. */
function listSpecifiers(path: string): string[] {
  const text = readTextFile("src", path);
  if (path.endsWith(".css")) return text.split('"').filter((_, index) => index % 2 === 1);
  return ts.preProcessFile(text).importedFiles.map(({ fileName }) => fileName);
}

const importSpecifiers = readdirSync("src", { recursive: true, encoding: "utf8" })
  .filter((path) => /\.(tsx?|css)$/.test(path) && !/\.test\.|testing/.test(path))
  .flatMap(listSpecifiers);
const importedPackages = Object.keys(readPackageManifest(".").devDependencies ?? {}).filter(
  (name) => importSpecifiers.some((specifier) => `${specifier}/`.startsWith(`${name}/`)),
);
// Workbox is imported by the generated service worker. The other two are runtime dependencies that
// are also bundled.
const bundledPackages = [...importedPackages, "workbox-precaching", "quickjs-wasi", "typescript"];

const packageDirectories = new Set(
  bundledPackages.map((name) => findPackageDirectory(name, resolve("."))),
);
for (const directory of packageDirectories) {
  for (const name of Object.keys(readPackageManifest(directory).dependencies ?? {})) {
    if (!name.startsWith("@types/")) packageDirectories.add(findPackageDirectory(name, directory));
  }
}

const notices = [...packageDirectories].map((directory) => {
  const { name, version, license = "see below" } = readPackageManifest(directory);
  const files = readdirSync(directory).filter((file) =>
    /^(licen[cs]e|notice|thirdparty)/i.test(file),
  );
  return [
    `# ${name} ${version} (${license})`,
    ...files.map((file) => readTextFile(directory, file).trim()),
  ];
});
const noticeTexts = notices.map((noticeSections) => `${noticeSections.join("\n\n")}\n`).sort();
writeFileSync("dist/site/licences.txt", noticeTexts.join("\n\n"));
