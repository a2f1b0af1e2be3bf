import { readFileSync } from "node:fs";
import { createRequire } from "node:module";

export function readLib(name: string): string {
  return readFileSync(createRequire(import.meta.url).resolve(`typescript/lib/${name}`), "utf8");
}
