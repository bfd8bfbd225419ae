/** Each row may import the rows above it. */
const LAYERS = [
  ["core"],
  ["network"],
  ["shell", "files", "store", "model"],
  ["hosts", "facts"],
  ["rules"],
  ["project"],
  ["enforce"],
  ["setup"],
  ["features"],
  ["api"],
  ["apps"],
];

const layerRules = LAYERS.flatMap((row, index) =>
  row.map((layer) => ({
    name: `${layer}-imports-lower-layers`,
    severity: "error",
    from: { path: `^src/${layer}/` },
    to: { path: "^src/", pathNot: `^src/(${[layer, ...LAYERS.slice(0, index).flat()].join("|")})/` },
  })),
);

module.exports = {
  forbidden: [
    ...layerRules,
    { name: "no-cycles", severity: "error", from: {}, to: { circular: true } },
    {
      name: "core-and-shell-do-no-io",
      severity: "error",
      from: { path: "^src/(core|shell)/" },
      to: { dependencyTypes: ["core"], pathNot: "^(node:)?path$" },
    },
  ],
  options: {
    // TypeScript 7 has no JavaScript API to parse with.
    parser: "swc",
    // It reads no JSX, so Biome checks the page for cycles.
    exclude: ["^node_modules/", "\\.tsx$"],
  },
};
