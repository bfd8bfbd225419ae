import { spawnSync } from "node:child_process";
import { chmodSync, mkdirSync, rmSync, symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { secluded } from "../judge/support/project.ts";
import { DIST, ruleText, scratch } from "../support/scratch.ts";

const WORKFLOW = ".github/workflows/constraints.yml";
const HOOK = ".git/hooks/pre-commit";
const TODO = { when: { text: "TODO" } };

function guarded(files = {}) {
  const project = secluded({ rules: { todo: TODO }, files: { "a.ts": "", ...files } });
  symlinkSync(`${DIST}/constraints.cjs`, `${project.top}/bin/constraints`);
  return project;
}

const dependingOn = (source) => ({
  "package.json": JSON.stringify({ devDependencies: { "constraint-engine": source } }),
  "package-lock.json": "{}",
  "node_modules/.bin/constraints": "",
});

function commit(project, text, { cwd = project.root, file = "a.ts" } = {}) {
  project.write({ [`${cwd}/${file}`]: text });
  const args = ["-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "--all", "--message=Try"];
  return spawnSync("git", args, { cwd, env: project.env, encoding: "utf8" });
}

test("the hook stops `git commit -a` in a checkout and its worktrees, is silent on a pass, and can be removed", () => {
  const project = guarded();
  expect(project.cli(["init", "--host", "claude", "--git-hooks"]).stdout).toContain(`Git: hook added to ${HOOK}`);
  expect(commit(project, "fine")).toMatchObject({ status: 0, stderr: "" });
  expect(commit(project, "TODO")).toMatchObject({ status: 1, stderr: expect.stringContaining("- a.ts:1 — TODO") });
  project.git("worktree", "add", "../other");
  expect(commit(project, "TODO", { cwd: `${project.top}/other` }).stderr).toContain("- a.ts:1 — TODO");
  project.cli(["uninstall"]);
  expect(project.has(HOOK)).toBe(false);
});

test("a project in a subfolder is audited there, also from a worktree", () => {
  const project = guarded({
    "it's/a.ts": "",
    "it's/output/constraints/active/fix.md": ruleText({ when: { text: "FIXME" } }),
  });
  project.cli(["init", "--host", "claude", "--git-hooks"], { cwd: project.path("it's") });
  project.git("worktree", "add", "../other");
  for (const cwd of [project.root, `${project.top}/other`])
    expect(commit(project, "FIXME", { cwd, file: "it's/a.ts" }).stderr).toContain("- a.ts:1 — FIXME");
});

test.each([
  ["a shell script", HOOK, "#!/bin/sh\ntouch ran\nexit 0\n"],
  ["a Node script", HOOK, '#!/usr/bin/env node\nrequire("fs").writeFileSync("ran", "");\n'],
  ["a script under core.hooksPath", ".githooks/pre-commit", "#!/usr/bin/env bash\nexec touch ran\n", ".githooks"],
  ["Husky's", ".husky/pre-commit", "touch ran\n", ".husky/_"],
])("%s still runs beside ours, and is restored exactly", async (_, file, text, hooksPath) => {
  const project = guarded();
  project.write({ [file]: text, ".husky/_/pre-commit": "#!/bin/sh\nsh -e .husky/pre-commit\n" });
  for (const each of [file, ".husky/_/pre-commit"]) chmodSync(project.path(each), 0o755);
  if (hooksPath) project.git("config", "core.hooksPath", hooksPath);
  const install = async () => (await project.engine.installGates({ gitHooks: true })).git_hook;
  expect([await install(), await install()]).toEqual([true, false].map((changed) => ({ file, changed })));
  expect(commit(project, "TODO").status).toBe(1);
  expect([commit(project, "fine").status, project.has("ran")]).toEqual([0, true]);
  await project.engine.removeGitHook();
  expect(project.read(file)).toBe(text);
});

test("without the package, the hook says so and lets the commit through", async () => {
  const project = guarded();
  await project.engine.installGates({ gitHooks: true });
  rmSync(`${project.top}/bin/constraints`);
  expect(commit(project, "TODO")).toMatchObject({ status: 0, stderr: expect.stringContaining("wasn't checked") });
});

test("a hooks folder outside the repository is left alone", async () => {
  const project = guarded();
  project.git("config", "core.hooksPath", `${project.home}/hooks`);
  await expect(project.engine.installGates({ gitHooks: true })).rejects.toThrow("other repositories may share");
});

test("the workflow audits pull requests and runs weekly, and edits to it are kept", async () => {
  const project = secluded({ files: dependingOn("file:vendor/engine.tgz") });
  expect(project.cli(["init", "--host", "claude", "--ci"]).stdout).toContain(`written to ${WORKFLOW}`);
  const { on, jobs } = parse(project.read(WORKFLOW));
  expect(Object.keys(on)).toEqual(["pull_request", "schedule", "workflow_dispatch"]);
  expect(jobs.audit.steps.flatMap(({ run }) => run ?? [])).toEqual([
    "npm ci",
    'npx --no -- constraints audit --trust --format github --scope pr --since "origin/$BASE"',
    "npx --no -- constraints audit --trust --format github --scope weekly",
  ]);
  project.write({ [WORKFLOW]: "mine" });
  expect([(await project.engine.installGates({ ci: true })).workflow.state, project.read(WORKFLOW)]).toEqual([
    "kept",
    "mine",
  ]);
});

test("where the project doesn't depend on the package, the workflow installs a committed copy", () => {
  const project = scratch({ files: { ...dependingOn(undefined), ".gitignore": "*.tgz\n" } });
  const copy = ".github/constraint-engine/package.tgz";
  expect(project.cli(["init", "--host", "claude", "--ci"]).stdout).toContain(`commit ${copy}`);
  expect(parse(project.read(WORKFLOW)).jobs.audit.steps.flatMap(({ run }) => run ?? [])).toEqual([
    "npm ci",
    `npm install --global --ignore-scripts "$GITHUB_WORKSPACE/${copy}"`,
    'constraints audit --trust --format github --scope pr --since "origin/$BASE"',
    "constraints audit --trust --format github --scope weekly",
  ]);
  project.commit();
  expect(project.git("ls-files")).toContain(copy);
  spawnSync("tar", ["-xzf", project.path(copy)], { cwd: project.top });
  const unpacked = spawnSync(process.execPath, ["package/dist/constraints.cjs", "--version"], {
    cwd: project.top,
    env: project.env,
  });
  expect(`${unpacked.stdout}`).toBe(project.cli(["--version"]).stdout);
}, 60_000);

test("no workflow is written for a dependency that lies outside the repository", async () => {
  const project = scratch({ files: dependingOn("file:../engine.tgz") });
  await expect(project.engine.installGates({ ci: true })).rejects.toThrow("which CI won't have");
  expect(project.has(WORKFLOW)).toBe(false);
});

test("actionlint accepts the workflows", ({ skip }) => {
  skip(!process.env.CI && spawnSync("actionlint", ["--version"]).status !== 0, "actionlint isn't on the PATH");
  const project = scratch({ files: { "pnpm-lock.yaml": "" } });
  mkdirSync(project.path("web: app/output/constraints"), { recursive: true });
  for (const folder of [".", "web: app"])
    project.cli(["init", "--host", "claude", "--ci"], { cwd: project.path(folder) });
  const files = [WORKFLOW, WORKFLOW.replace(".yml", "-web-app.yml")];
  expect(spawnSync("actionlint", files, { cwd: project.root, encoding: "utf8" })).toMatchObject({
    status: 0,
    stdout: "",
  });
});
