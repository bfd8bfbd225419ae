import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { mustRun } from "./run.ts";

const IDENTITY = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];

/** A git repository holding `files` in one commit, with a user and a home folder of its own. */
export async function createProject(workspace, { prefix, files = {} } = {}) {
  const project = projectAt(workspace.folder("project"), workspace.newUser(prefix));
  project.write(files);
  await project.git("init", "--initial-branch=main");
  await project.commit();
  return project;
}

export function projectAt(cwd, env) {
  const path = (name) => join(cwd, name);
  const git = (...args) => mustRun(["git", ...IDENTITY, ...args], { cwd, env });
  return {
    cwd,
    env,
    path,
    git,
    has: (name) => existsSync(path(name)),
    read: (name) => readFileSync(path(name), "utf8"),
    write(files) {
      for (const [name, content] of Object.entries(files)) {
        mkdirSync(dirname(path(name)), { recursive: true });
        writeFileSync(path(name), content);
      }
    },
    async commit() {
      await git("add", "--all");
      await git("commit", "--allow-empty", "--message=Save");
    },
  };
}

/** Turns `{ id: { statement, advice, ...frontMatter } }` into active rule files for `project.write`. */
export function ruleFiles(rules) {
  return Object.fromEntries(
    Object.entries(rules).map(([id, { statement, advice, ...fields }]) => {
      const frontMatter = Object.entries(fields).map(([key, value]) => `${key}: ${JSON.stringify(value)}\n`);
      return [`output/constraints/active/${id}.md`, `---\n${frontMatter.join("")}---\n# ${statement}\n\n${advice}\n`];
    }),
  );
}
