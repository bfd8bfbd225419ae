import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { checkout, copyCheckout } from "./support/checkout.ts";
import { callInstalledHook } from "./support/installed-hook.ts";
import { createNpm } from "./support/npm.ts";
import { createProject, projectAt, ruleFiles } from "./support/project.ts";
import { mustRun, run } from "./support/run.ts";
import { createWorkspace } from "./support/workspace.ts";

const RULE = { when: { run: "git push --force" }, statement: "Never force a push", advice: "Push a new commit." };
const FORBIDDEN = "git push --force";
const NODE_PROJECT = { "package.json": '{ "private": true }\n', ".gitignore": "node_modules/\n" };

let workspace;
let npm;
let tarball;

beforeAll(async () => {
  workspace = createWorkspace();
  npm = createNpm(workspace);
  tarball = await npm.pack();
});
afterAll(() => workspace?.remove());

async function initialise(project, constraints) {
  await mustRun([...constraints, "init"], project);
  project.write(ruleFiles({ force: RULE }));
  await project.commit();
  return project;
}

const withGlobalInstall = async (prefix) => initialise(await createProject(workspace, { prefix }), ["constraints"]);

async function withDevDependency() {
  const project = await createProject(workspace, { files: NODE_PROJECT });
  await npm.run(project.cwd, "install", "--save-dev", tarball);
  return initialise(project, ["npx", "--offline", "--no", "constraints"]);
}

async function expectEnforcement(project) {
  expect(await callInstalledHook(project, FORBIDDEN)).toMatchObject({
    status: 0,
    reply: {
      hookSpecificOutput: {
        permissionDecision: "deny",
        permissionDecisionReason: expect.stringContaining(RULE.statement),
      },
    },
  });
  expect(await callInstalledHook(project, "git status")).toEqual({ status: 0, reply: undefined, stderr: "" });
}

async function expectNotice(project) {
  expect(await callInstalledHook(project, FORBIDDEN, "SessionStart")).toMatchObject({
    status: 0,
    reply: { systemMessage: expect.stringContaining("Constraint Engine is not installed") },
  });
  expect(await callInstalledHook(project, FORBIDDEN)).toEqual({ status: 0, reply: undefined, stderr: "" });
}

describe.each([
  { kind: "a global install", install: async () => withGlobalInstall(await npm.installGlobally(tarball)) },
  { kind: "a dev dependency", install: withDevDependency },
])("the tarball as $kind", ({ install }) => {
  let project;
  beforeAll(async () => {
    project = await install();
  });

  test("the installed hook enforces the project's rules", () => expectEnforcement(project));

  test("the installed hook works in a new linked worktree, which has no node_modules", async () => {
    const worktree = projectAt(workspace.folder("worktree"), project.env);
    await project.git("worktree", "add", "--detach", worktree.cwd);

    expect(worktree.has("node_modules")).toBe(false);
    await expectEnforcement(worktree);
  });

  test("a teammate who lacks the package is told so, and isn't blocked", async () => {
    const clone = projectAt(workspace.folder("clone"), workspace.newUser());
    await clone.git("clone", project.cwd, ".");

    await expectNotice(clone);
  });
});

test("once the dev dependency is removed, the hook says so and blocks nothing", async () => {
  const project = await withDevDependency();
  await npm.run(project.cwd, "uninstall", "constraint-engine");

  await expectNotice(project);
});

test("the README's command installs from a git URL", { timeout: 300_000 }, async () => {
  const source = await createProject(workspace);
  await copyCheckout(source.cwd, source.env);
  await source.commit();

  const prefix = await npm.installWith(
    'npm install -g "$(npm pack --silent "$1")"',
    `git+${pathToFileURL(source.cwd)}`,
  );
  const project = await withGlobalInstall(prefix);

  await expectEnforcement(project);
  expect(await run(["ce", "check", FORBIDDEN], project)).toMatchObject({
    status: 1,
    stdout: expect.stringContaining(RULE.statement),
  });
});

test("a TypeScript program that imports the engine type-checks strictly, and runs", async () => {
  const project = await withDevDependency();
  project.write({
    "consumer.mts": `
      import { createEngine } from "constraint-engine";

      const engine = createEngine({ cwd: process.cwd() });
      const result = await engine.check({ kind: "shell", command: "${FORBIDDEN}" }, { record: false });
      console.log(result.verdict);
      // @ts-expect-error: this line compiles only if the types have decayed to any.
      result.verdict satisfies number;
      engine.close();
    `,
    "tsconfig.json": JSON.stringify({
      compilerOptions: {
        strict: true,
        module: "nodenext",
        target: "es2022",
        types: ["node"],
        typeRoots: [join(checkout, "node_modules/@types")],
      },
      files: ["consumer.mts"],
    }),
  });

  await mustRun([join(checkout, "node_modules/.bin/tsc")], project);

  expect(await mustRun(["node", "consumer.mjs"], project)).toBe("deny\n");
});
