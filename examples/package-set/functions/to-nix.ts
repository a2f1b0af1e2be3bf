import { sys, type Fn } from "ringside:sdk";
import { nixComment, nixName, nixString } from "./lib/nix";

const toNix: Fn<"to-nix"> = (_input, caps) => {
  const installs = sys.Install.list(caps, { orderBy: { name: "asc" } });
  const variables = sys.Variable.list(caps, { orderBy: { name: "asc" } });
  return [
    "{ pkgs, ... }:",
    "{",
    "  environment.systemPackages = [",
    ...installs.map(({ name, reason }) => `    pkgs.${nixName(name)} ${nixComment(reason)}`),
    "  ];",
    "  environment.variables = {",
    ...variables.map(({ name, value }) => `    ${nixName(name)} = ${nixString(value)};`),
    "  };",
    "}",
  ].join("\n");
};

export default toNix;
