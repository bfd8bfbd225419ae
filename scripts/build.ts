// Prints nothing to standard output: `npm pack --silent` passes that on as the tarball's name.

import { deepStrictEqual } from "node:assert";
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { chmodSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname } from "node:path";
import { type BuildOptions, build, type Plugin } from "esbuild";
import { loadSetups } from "../src/hosts/index.ts";
import { daemonClientName } from "../src/hosts/plugin-protocol.ts";
import { CALLER_VARIABLES } from "../src/project/environment.ts";
import { buildApp } from "./app.ts";
import { generateGrammar } from "./grammar.ts";
import { thirdPartyLicences } from "./licences.ts";
import { bundlePlugins } from "./plugins.ts";

const { version, dependencies, optionalDependencies } = JSON.parse(readFileSync("package.json", "utf8"));
// libsql's JavaScript is bundled, so its native builds are dependencies of our own.
deepStrictEqual(
  optionalDependencies,
  JSON.parse(readFileSync("node_modules/libsql/package.json", "utf8")).optionalDependencies,
  "package.json's optionalDependencies must be those of libsql",
);

/**
 * To find the C library, libsql's loader has Node write a diagnostic report, which looks up the name of every open
 * socket's peer. With the report hidden from it, the answer of `detect-libc` stands.
 */
const withoutReport: Plugin = {
  name: "without-report",
  setup: ({ onLoad }) =>
    onLoad({ filter: /@neon-rs[\\/]load[\\/].*\.js$/ }, ({ path }) => ({
      contents: `const process = { platform: globalThis.process.platform, arch: globalThis.process.arch };\n${readFileSync(path, "utf8")}`,
    })),
};

function options(entry: string, id: string, more: BuildOptions): BuildOptions {
  return {
    entryPoints: [entry],
    bundle: true,
    platform: "node",
    target: "node20.19",
    format: "cjs",
    mainFields: ["module", "main"],
    external: Object.keys(dependencies),
    define: {
      BUILD_INFO: JSON.stringify({ version, id }),
      ...(more.format !== "esm" && { "import.meta.url": "__filename", "import.meta.filename": "__filename" }),
    },
    logLevel: "warning",
    metafile: true,
    ...more,
    plugins: [withoutReport, ...(more.plugins ?? [])],
  };
}

/** Libraries that a decision doesn't need are files of their own, so that the hook never reads them. */
const SET_APART = ["yaml", "zod", "marked", "re2js", "json5", "smol-toml", "@clack/prompts", "kysely"];

/** A source file named `NAME.bundle.ts` is built on its own, with all that it imports, as `dist/NAME.cjs`. */
const BUNDLES = readdirSync("src", { recursive: true, encoding: "utf8" }).filter((file) => file.endsWith(".bundle.ts"));
const bundleName = (file: string) => `${basename(file, ".bundle.ts")}.cjs`;

const setApart: Plugin = {
  name: "set-apart",
  setup: ({ onResolve }) => {
    onResolve({ filter: /\.bundle\.ts$/ }, ({ path, kind }) =>
      kind === "entry-point" ? undefined : { path: `./${bundleName(path)}`, external: true },
    );
    onResolve({ filter: /^\.\/sdk\.ts$/ }, () => ({ path: "./vendor/ai-sdk.cjs", external: true }));
    onResolve({ filter: new RegExp(`^(${SET_APART.join("|")})$`) }, ({ path }) => ({
      path: `./vendor/${path}.cjs`,
      external: true,
    }));
  },
};

/** The launcher evaluates these itself, and there `import()` has no loader. */
const EVALUATED: BuildOptions = { minify: true, supported: { "dynamic-import": false } };

/** One script in ASCII, as a function that the launcher calls. An `import()` in it only delays a module's set-up. */
const MAIN: BuildOptions = {
  minify: true,
  plugins: [setApart],
  legalComments: "none",
  supported: { "dynamic-import": false, "template-literal": false },
  banner: { js: "(function(require,__filename,__dirname){" },
  footer: { js: "})" },
};

const MAINS = { "dist/main.cjs": "src/apps/main.ts", "dist/hook.cjs": "src/apps/hook-main.ts" };

writeFileSync("src/shell/grammar/table.generated.json", JSON.stringify(await generateGrammar()));
const skills = readdirSync("skills").map((name) => [name, readFileSync(`skills/${name}/SKILL.md`, "utf8")]);
writeFileSync("src/setup/skills.generated.json", JSON.stringify(Object.fromEntries(skills)));
writeFileSync("src/hosts/plugins.generated.json", JSON.stringify(await bundlePlugins()));
// The guard is made from the commands, whose code imports the generated files. So the packs are empty until then.
writeFileSync("src/rules/load/packs.generated.json", "[]");
const { compilePacks } = await import("./packs.ts");
const { jsonSchemas } = await import("./schemas.ts");
writeFileSync("src/rules/load/packs.generated.json", JSON.stringify(compilePacks()));
mkdirSync("schema", { recursive: true });
for (const [name, text] of jsonSchemas()) writeFileSync(`schema/${name}`, text);

// Caches and the daemon belong to one build, so its id covers all that goes into it.
const hash = createHash("sha256").update(readFileSync("package-lock.json"));
for (const folder of ["src", "scripts"])
  for (const name of readdirSync(folder, { recursive: true, encoding: "utf8" }).sort())
    if (statSync(`${folder}/${name}`).isFile()) hash.update(readFileSync(`${folder}/${name}`));
const id = hash.update(version).digest("hex").slice(0, 12);

rmSync("dist", { recursive: true, force: true });
const built = await Promise.all([
  // json5's module has only a default export, which its importer would get wrapped twice.
  ...SET_APART.map((name) =>
    build(
      options(name === "json5" ? "json5/lib/index.js" : name, id, { outfile: `dist/vendor/${name}.cjs`, ...EVALUATED }),
    ),
  ),
  build(options("src/model/sdk.ts", id, { outfile: "dist/vendor/ai-sdk.cjs", ...EVALUATED })),
  ...Object.entries(MAINS).map(([outfile, entry]) => build(options(entry, id, { ...MAIN, outfile }))),
  ...BUNDLES.map((file) =>
    build(
      options(`src/${file}`, id, {
        outfile: `dist/${bundleName(file)}`,
        plugins: [setApart],
        ...EVALUATED,
      }),
    ),
  ),
  buildApp(),
  build(
    options("src/apps/daemon/plugin-calls.ts", id, {
      outfile: `dist/${daemonClientName(id)}`,
      format: "esm",
      minify: true,
    }),
  ),
  build(
    options("src/apps/launcher.ts", id, {
      outfile: "dist/constraints.cjs",
      minify: true,
      supported: { "dynamic-import": false },
      banner: { js: "#!/usr/bin/env node" },
    }),
  ),
  build(
    options("src/api/index.ts", id, {
      outdir: "dist/library",
      format: "esm",
      splitting: true,
      banner: {
        js: 'import { createRequire as requireFrom } from "node:module"; const require = requireFrom(import.meta.url);',
      },
    }),
  ),
]);
if (Object.keys(MAINS).some((file) => /[^\0-\x7f]/.test(readFileSync(file, "utf8"))))
  throw new Error("The bundle must be ASCII: write other characters in a regex as \\u escapes.");
const setups = await loadSetups();
for (const [file, text] of setups.flatMap((setup) => Object.entries(setup.packageFiles?.() ?? {}))) {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text);
}
chmodSync("dist/constraints.cjs", 0o755);
const variables = CALLER_VARIABLES.map((name) => `"$${name}"`).join(" ");
const client = readFileSync("src/apps/daemon/constraints-hook", "utf8")
  .replace("@BUILD@", id)
  .replace("@VARIABLES@", variables)
  .replace("@FAILURE_REPLIES@", () => setups.flatMap(({ failureReplies = [] }) => failureReplies).join("\n  "));
writeFileSync("dist/constraints-hook", client, { mode: 0o755 });
writeFileSync(
  "dist/THIRD-PARTY-LICENSES.txt",
  thirdPartyLicences(
    built.flatMap(({ metafile }) => Object.keys(metafile?.inputs ?? {})),
    ["@withfig/autocomplete"],
  ),
);
execFileSync(process.execPath, ["node_modules/typescript/bin/tsc", "--project", "tsconfig.types.json"], {
  stdio: ["ignore", 2, 2],
});
