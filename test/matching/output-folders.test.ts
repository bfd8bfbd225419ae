import { test } from "vitest";
import { expectRule } from "../shell/support/tables.ts";
import { scratch } from "../support/scratch.ts";

const rules = {
  rule: {
    when: [
      { delete: "/**", unsaved: true },
      { run: "git", unsaved: true },
    ],
  },
};
const files = { ".gitignore": "/lib/**/out\n", "src/a.ts": "a\n", "lib/b.ts": "b\n", "web/package.json": "{}\n" };

test.each([
  "src/coverage/report.ts",
  "src/coverage/report.js",
  "src/target/linux/mod.rs",
  "src/build/plan.md",
  "src/dist/normal.py",
  "src/temp/celsius.go",
  "src/new/coverage/report.ts",
  "build/release.sh",
  "src/build",
])("a new %s is source", async (file) => {
  const project = scratch({ rules, files });
  project.write({ [file]: "mine\n" });
  const folder = file.replace(/\/[^/]+$/, "");
  await expectRule(project, "rule", {
    stop: [`rm ${file}`, `rm -rf ${folder}`, `rm -rf ${file.split("/")[0]}`, "git clean -fd"],
  });
});

test("output is known by its place, by a tool's file in it, or by being ignored", async () => {
  const project = scratch({ rules, files });
  const output = [
    "coverage/index.html",
    "target/debug/app.d",
    "dist/index.d.ts",
    "tmp/try.py",
    "web/build/index.js",
    "src/coverage/lcov.info",
    "src/target/CACHEDIR.TAG",
    "src/dist/app.js",
    "src/new/__pycache__/a.pyc",
    "lib/out/a.ts",
    "lib/new/out/a.ts",
  ];
  project.write(Object.fromEntries(output.map((file) => [file, "made\n"])));
  await expectRule(project, "rule", {
    pass: [...output.map((file) => `rm ${file}`), "rm -rf coverage target dist tmp web src lib", "git clean -fdx"],
  });
});

test("outside git, source is told from output in the same way", async () => {
  const project = scratch({
    rules,
    git: false,
    files: { "src/coverage/report.ts": "a\n", "coverage/index.html": "a\n" },
  });
  await expectRule(project, "rule", { stop: ["rm -rf src/coverage", "rm -rf src"], pass: ["rm -rf coverage"] });
});

test("a rule about files sees them in a source folder that is named like output", async () => {
  const project = scratch({ rules: { rule: { when: { delete: "*.ts" } } }, files: { "src/coverage/a.ts": "a\n" } });
  await expectRule(project, "rule", { stop: ["rm -rf src/coverage", "rm -rf src"] });
});
