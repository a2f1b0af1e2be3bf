// `npx tsx build/freeze-example.ts shop.2` saves examples/shop as an edition: an immutable base
// that share links are encoded against. Run it when an example differs so much from its last
// edition that its links have become long.
import { writeFileSync } from "node:fs";
import { readExample } from "./examples-plugin.ts";

for (const editionName of process.argv.slice(2)) {
  const files = Object.fromEntries(readExample(editionName.replace(/\.\d+$/, "")));
  const path = `src/workspace/sharing/link/editions/${editionName}.json`;
  writeFileSync(path, `${JSON.stringify(files, null, 2)}\n`, { flag: "wx" });
  console.log(`Wrote ${path}. List it in editions.ts, and add a link to it to the fixtures.`);
}
