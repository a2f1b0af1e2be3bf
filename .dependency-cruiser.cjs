// Each directory may import those before it. The two front ends come last and never import each
// other.
const LAYERS = [
  "kernel-sim",
  "recipes",
  "languages",
  "workspace",
  "dataset",
  "worker-sandbox",
  "journal",
  "host",
  "server",
];
const FRONT_ENDS = ["ui", "cli"];

const layerRules = [...LAYERS, ...FRONT_ENDS].map((directory, rank) => {
  const forbidden = [...LAYERS.slice(rank + 1), ...FRONT_ENDS].filter((name) => name !== directory);
  return {
    name: `${directory}-imports-downward`,
    severity: "error",
    from: { path: `^src/${directory}/` },
    to: { path: `^src/(${forbidden.join("|")})/` },
  };
});

module.exports = {
  forbidden: [
    ...layerRules,
    {
      name: "through-an-entry-file",
      comment: "Another directory is imported through an index.ts, a node.ts or a browser.ts.",
      severity: "error",
      from: { path: "^src/([^/]+)/" },
      to: { path: "^src/", pathNot: ["^src/$1/", "/(index|node|browser)\\.ts$", "worker\\.ts"] },
    },
    {
      name: "kernel-does-no-io",
      severity: "error",
      from: { path: "^src/(kernel-sim|recipes|ui)/" },
      to: { dependencyTypes: ["core"] },
    },
    { name: "no-cycles", severity: "error", from: {}, to: { circular: true } },
  ],
  options: {
    // Counts `import type` as a dependency.
    tsPreCompilationDeps: true,
    doNotFollow: { path: "node_modules" },
    exclude: { path: "\\.test\\.tsx?$|/testing/|/fixtures/" },
  },
};
