import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import type { Plugin } from "esbuild";

const require = createRequire(import.meta.url);

/** Each of these modules takes about 3 ms to load, and most commands call nothing in them. So its first call loads it. */
export const lateBuiltIns: Plugin = {
  name: "late-built-ins",
  setup: ({ onResolve, onLoad }) => {
    onResolve({ filter: /^(node:)?(child_process|crypto)$/ }, ({ path, namespace, kind }) =>
      namespace === "late" || kind === "dynamic-import"
        ? undefined
        : { path: path.replace(/^(node:)?/, "node:"), namespace: "late" },
    );
    onLoad({ filter: /./, namespace: "late" }, ({ path }) => ({
      contents: Object.keys(require(path))
        .filter((name) => /^[a-z]/.test(name) && typeof require(path)[name] === "function")
        .map((name) => `export const ${name} = (...given) => require("${path}").${name}(...given);`)
        .join("\n"),
    }));
  },
};

/**
 * libsql asks twice which C library this is. `@neon-rs/load` has Node write a whole diagnostic report for that, which
 * takes 5 ms and looks up the name of each open socket. Without the report, the answer of `detect-libc` stands.
 */
export const withoutReport: Plugin = {
  name: "without-report",
  setup: ({ onLoad }) =>
    onLoad({ filter: /@neon-rs[\\/]load[\\/].*\.js$/ }, ({ path }) => ({
      contents: `const process = { platform: globalThis.process.platform, arch: globalThis.process.arch };\n${readFileSync(path, "utf8")}`,
    })),
};

/** The option tables are a sixth of the bundle, and a command line needs one or two. So each is a file of its own. */
export const tablesApart: Plugin = {
  name: "tables-apart",
  setup: ({ onLoad }) =>
    onLoad({ filter: /table\.generated\.json$/ }, ({ path }) => {
      const programs = Object.keys(JSON.parse(readFileSync(path, "utf8")));
      const getters = programs.map((name) => `get "${name}"() { return read("${name}") }`);
      return {
        loader: "js",
        contents: `const read = (name) => require("node:fs").readFileSync(__dirname + "/grammar/" + name + ".json", "utf8");
          export default { ${getters} };`,
      };
    }),
};
