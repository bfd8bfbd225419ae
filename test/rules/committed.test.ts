import { chmodSync, mkdirSync, rmSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { ruleText, scratch } from "../support/scratch.ts";

const NPM = { when: { run: "npm install" } };

/** The rules are on `main`, and the checkout is on a commit from before them. */
function beforeTheRules(files) {
  const project = scratch({ files: { "src/a.ts": "x\n" } });
  project.git("switch", "--create", "main");
  project.write(files);
  project.commit();
  project.git("switch", "feature");
  return project;
}

const USUAL = { "output/constraints/active/npm.md": ruleText(NPM) };
const MOVED = {
  ".claude/constraint-engine.yaml": "directory: .rules\ndisable: [pip]\n",
  ".rules/active/npm.md": ruleText(NPM),
  ".rules/active/pip.md": ruleText({ when: { run: "pip install" } }),
};

test.each([
  ["the usual folder", USUAL],
  ["a folder that the config names", MOVED],
])("an older commit takes the default branch's rules and config, from %s", async (_, files) => {
  const project = beforeTheRules(files);
  expect(await project.violated("npm install; pip install x")).toEqual(["npm"]);
  expect(await project.engine.status()).toMatchObject({ revision: "main", problems: [] });
  expect(JSON.stringify((await project.engine.doctor()).findings)).toContain("the rules come from main");
  await project.engine.init({ hosts: ["claude"] });
  expect(await project.violated("npm install")).toEqual(["npm"]);
});

test.each([
  [["src"], "HEAD"],
  [["src", ".claude"], "HEAD"],
  [["src", ".rules"], undefined],
])("a sparse checkout of %j takes what it lacks from HEAD", async (folders, revision) => {
  const project = scratch({ files: { "src/a.ts": "x\n", ...MOVED } });
  project.git("sparse-checkout", "set", ...folders);
  expect(await project.violated("npm install; pip install x")).toEqual(["npm"]);
  expect((await project.engine.status()).revision).toBe(revision);
});

test("leftovers in the rules folder don't hide the rules, and a moved branch is followed", async () => {
  const project = beforeTheRules(USUAL);
  project.write({ "output/constraints/metadata.json": "{}" });
  expect(await project.violated("npm install")).toEqual(["npm"]);
  project.git("branch", "--force", "main", "feature");
  expect(await project.violated("npm install")).toEqual([]);
});

test("a rules folder in the checkout decides, even an empty one", async () => {
  const project = beforeTheRules(USUAL);
  mkdirSync(project.path("output/constraints/active"), { recursive: true });
  expect(await project.violated("npm install")).toEqual([]);
});

test("a project with no rules runs git once, not on each call", async () => {
  const project = scratch();
  await project.check("ls");
  project.write({ "../bin/git": `#!/bin/sh\ntouch "${project.top}/called"\n` });
  chmodSync(project.path("../bin/git"), 0o755);
  const { PATH } = process.env;
  onTestFinished(() => {
    process.env.PATH = PATH;
  });
  process.env.PATH = `${project.top}/bin:${PATH}`;
  await project.check("ls");
  expect(project.has("../called")).toBe(false);
  rmSync(`${project.home}/.local/state/constraint-engine/committed`, { recursive: true });
  await project.check("ls");
  expect(project.has("../called")).toBe(true);
});

const MONITOR =
  "constraints:\n  - id: no-npm\n    pattern: npm install\n    message: Use pnpm\n    severity: critical\n";
const HARNESS = "## Constraints\n\n### Lint passes\n\n- **Rule**: No lint errors\n- **Enforcement**: unverified\n";
const OTHER_FORMATS = { "config/constraints/constraint-monitor.yaml": MONITOR, ".claude/HARNESS.md": HARNESS };

test.each([
  ["no rules folder", {}],
  ["its rules folder", { "output/constraints/active/pip.md": ruleText({ when: { run: "pip" } }) }],
])("a sparse checkout with %s keeps HARNESS.md and Constraint Monitor's rules", async (_, files) => {
  const project = scratch({ files: { "src/a.ts": "x\n", ...OTHER_FORMATS, ...files } });
  project.git("sparse-checkout", "set", "src", "output");
  expect(await project.violated("npm install")).toEqual(["no-npm"]);
  expect(JSON.stringify(await project.engine.list())).toContain("Lint passes");
});

test("an older commit takes the default branch's Constraint Monitor rules", async () => {
  const project = beforeTheRules(OTHER_FORMATS);
  expect(await project.violated("npm install")).toEqual(["no-npm"]);
  expect((await project.engine.status()).revision).toBe("main");
});

test("a sparse checkout keeps a sub-folder's rules, for that folder only", async () => {
  const rule = { "web/output/constraints/active/npm.md": ruleText(NPM) };
  const project = scratch({ files: { "web/src/a.ts": "x\n", "api/a.ts": "x\n", ...rule } });
  project.git("sparse-checkout", "set", "web/src", "api");
  expect(await project.violated("cd web && npm install")).toEqual(["npm"]);
  expect(await project.violated("cd api && npm install")).toEqual([]);
});
