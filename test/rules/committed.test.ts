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
