import { chmodSync, mkdirSync, rmSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { createEngine } from "../../src/api/index.ts";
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

const WEB = { "web/output/constraints/active/npm.md": ruleText(NPM), "web/a.ts": "x\n" };

test("an older commit takes a sub-folder's rules from the default branch, and doctor says so", async () => {
  const project = beforeTheRules(WEB);
  project.write({ "web/a.ts": "x\n" });
  expect(await project.violated("cd web && npm install")).toEqual(["npm"]);
  expect(await project.violated("cd src && npm install")).toEqual([]);
  expect(JSON.stringify((await project.engine.doctor()).findings)).toContain("in web, so the rules come from main");
});

test("a sub-folder's rules outlast a switch to an older commit, and end once the default branch drops them", async () => {
  const project = beforeTheRules(WEB);
  project.git("switch", "main");
  expect(await project.violated("cd web && npm install")).toEqual(["npm"]);
  project.git("switch", "feature");
  project.write({ "web/a.ts": "x\n" });
  expect(await project.violated("cd web && npm install")).toEqual(["npm"]);
  project.git("branch", "--force", "main", "feature");
  expect(await project.violated("cd web && npm install")).toEqual([]);
});

test("a sparse checkout keeps the rules of a sub-folder that it lacks altogether", async () => {
  const rule = { "web/output/constraints/active/gen.md": ruleText({ when: { write: "gen/" } }) };
  const project = scratch({ files: { "api/a.ts": "x\n", ...rule } });
  project.git("sparse-checkout", "set", "api");
  expect(await project.violated("mkdir -p web/gen && echo x > web/gen/a.ts")).toEqual(["gen"]);
});

test("a worktree on an older commit gives a sub-folder its own rules, not those of the top", async () => {
  const project = beforeTheRules({
    ...WEB,
    "output/constraints/active/gen.md": ruleText({ when: { write: "/gen/" } }),
  });
  project.git("switch", "main");
  project.git("worktree", "add", "../old", "feature");
  project.write({ "../old/web/a.ts": "x\n" });
  const engine = createEngine({ cwd: project.path("../old"), env: project.env });
  onTestFinished(() => engine.close());
  const { violations } = await engine.check({ kind: "shell", command: "cd web && npm install > gen/log" });
  expect(violations.map((each) => each.constraint_id)).toEqual(["npm"]);
});

const WORKER = { "output/constraints/workers/reviewer.yaml": "constraints: Quote each line.\n" };

test.each([
  ["an older commit", () => beforeTheRules({ ...USUAL, ...WORKER })],
  ["an older commit of a project with no rules", () => beforeTheRules(WORKER)],
  ["a sparse checkout", () => sparse("src")],
  ["a sparse checkout of the active rules", () => sparse("output/constraints/active")],
])("%s has the workers that git holds, and can't change them", async (_, make) => {
  const { workers } = make().engine;
  expect((await workers.get("reviewer")).constraints).toBe("Quote each line.");
  await expect(workers.delete("reviewer")).rejects.toThrow("Check the folder out first");
});

function sparse(folder) {
  const project = scratch({ files: { "src/a.ts": "x\n", ...USUAL, ...WORKER } });
  project.git("sparse-checkout", "set", folder);
  return project;
}

test("a committed worker that is deleted stays deleted", async () => {
  const { workers } = scratch({ files: WORKER }).engine;
  await workers.delete("reviewer");
  expect((await workers.list()).workers).toEqual([]);
});
