import { execFile, execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";
import { createEngine } from "../../src/api/index.ts";

export const DIST = fileURLToPath(new URL("../../dist", import.meta.url));

/** Runs a program without blocking, and gathers what it prints. */
export function collect([program, ...args], { input = "", ...options }) {
  return new Promise((done) => {
    const child = execFile(program, args, options, (error, stdout, stderr) =>
      done({ status: error?.code ?? 0, stdout, stderr }),
    );
    child.stdin.on("error", () => {}).end(input);
  });
}

/** A rule file's text. Front matter is given as YAML text, or as an object. */
export function ruleText(front, statement = "Keep the rule", advice = "Do it the other way.") {
  const lines = ([key, value]) => `${key}: ${JSON.stringify(value)}`;
  const yaml = typeof front === "string" ? front : Object.entries(front).map(lines).join("\n");
  return `---\n${yaml}\n---\n# ${statement}\n\n${advice}\n`;
}

/**
 * A project with a home folder of its own, removed when the test ends. Unless `git` is false, it is a checkout
 * on the branch `feature`, with `files` and `rules` (id → front matter) committed.
 */
export function scratch({ files = {}, rules = {}, config = undefined, git: underGit = true } = {}) {
  const top = realpathSync(mkdtempSync(join(tmpdir(), "constraints-")));
  const [root, home] = [join(top, "project"), join(top, "home")];
  const env = { PATH: process.env.PATH, HOME: home, CONSTRAINT_ENGINE_DAEMON: "off" };
  const clock = { ahead: 0 };
  const now = () => Date.now() + clock.ahead;
  const engine = createEngine({ cwd: root, env, now });
  const path = (name) => resolve(root, name);
  const project = {
    top,
    root,
    home,
    env,
    engine,
    now,
    path,
    /** Moves the engine's clock forward. */
    wait(milliseconds) {
      clock.ahead += milliseconds;
    },
    has: (name) => existsSync(path(name)),
    read: (name) => readFileSync(path(name), "utf8"),
    write(contents) {
      for (const [name, text] of Object.entries(contents)) {
        mkdirSync(dirname(path(name)), { recursive: true });
        writeFileSync(path(name), text);
      }
    },
    rule: (id, front, statement = undefined, advice = undefined) =>
      project.write({ [`output/constraints/active/${id}.md`]: ruleText(front, statement, advice) }),
    git: (...args) =>
      execFileSync("git", ["-c", "user.name=Test", "-c", "user.email=test@example.com", ...args], {
        cwd: root,
        env,
        encoding: "utf8",
        stdio: "pipe",
      }),
    commit() {
      project.git("add", "--all");
      project.git("commit", "--allow-empty", "--message=Save");
    },
    /** Judges a command or an action, and records nothing. Nothing is run. */
    check: (action, options = {}) =>
      engine.check(typeof action === "string" ? { kind: "shell", command: action } : action, {
        record: false,
        ...options,
      }),
    /** The ids of the violated constraints. */
    violated: async (action, options = {}) =>
      (await project.check(action, options)).violations.map((each) => each.constraint_id),
    /** The same as `cli`, for running several at once. */
    spawn: (args) => collect([process.execPath, join(DIST, "constraints.cjs"), ...args], { cwd: root, env }),
    /** Runs the built command line. */
    cli: (args, options = {}) =>
      spawnSync(process.execPath, [join(DIST, "constraints.cjs"), ...args], {
        cwd: root,
        env,
        encoding: "utf8",
        input: "",
        ...options,
      }),
  };
  onTestFinished(() => {
    engine.close();
    rmSync(top, { recursive: true, force: true, maxRetries: 3 });
  });

  for (const folder of [root, home]) mkdirSync(folder);
  project.write(files);
  if (config !== undefined) project.write({ ".claude/constraint-engine.yaml": config });
  for (const [id, front] of Object.entries(rules)) project.rule(id, front);
  if (underGit) {
    project.git("init", "--initial-branch=feature");
    project.commit();
  }
  return project;
}
