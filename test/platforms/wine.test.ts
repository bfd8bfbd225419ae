import { spawnSync } from "node:child_process";
import { renameSync } from "node:fs";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { DIALECTS } from "../hosts/support/dialects.ts";
import { ruleText } from "../support/scratch.ts";
import { hasWine, windowsMachine } from "./wine.ts";

const RULES = {
  vendor: { when: { write: "vendor/**" } },
  tested: { when: { run: "make deploy" }, require: { ran: "npm test" } },
};
const FILES = {
  "work/package.json": JSON.stringify({ name: "app", scripts: { test: "node src/app.js" } }),
  "work/src/app.js": "console.log('tests pass');\n",
  "work/vendor/lib.js": "old\n",
};
const { claude } = DIALECTS;
const AT = { session: "s", cwd: String.raw`C:\work`, id: "1" };
const VENDOR = claude.write(String.raw`c:\work\Vendor\lib.js`, "new");

const verdictIn = (stdout) => claude.read(JSON.parse(stdout || "{}"));

describe.skipIf(!hasWine && !process.env.CI)("Windows' Node under Wine (needs test/clients/windows/install)", () => {
  let windows: ReturnType<typeof windowsMachine>;
  let installed: { status: number; stdout: string };
  let calls = 0;
  const payloadOf = (tool) => JSON.stringify(claude.before({ ...AT, id: String(++calls) }, tool));
  const attempt = (tool) => verdictIn(windows.cmd("constraints hook claude", payloadOf(tool)).stdout);

  const codexEntry = (event) => JSON.parse(windows.read("work/.codex/hooks.json")).hooks[event][0].hooks[0].command;

  beforeAll(() => {
    windows = windowsMachine();
    windows.write(FILES);
    installed = windows.cmd("constraints init --host claude --host codex");
    for (const [id, front] of Object.entries(RULES))
      windows.write({ [`work/output/constraints/active/${id}.md`]: ruleText(front) });
  });
  afterAll(() => windows?.remove());

  test("init writes the hooks, and prints paths with one kind of separator", () => {
    expect(installed).toMatchObject({ status: 0, stdout: expect.stringContaining(".claude/settings.json") });
    expect(installed.stdout).not.toContain("\\");
    expect(windows.read("work/.codex/hooks.json")).toContain("PreToolUse");
  });

  test("a file rule holds, however the path is spelled", () => {
    expect(attempt(VENDOR)).toMatchObject({ verdict: "deny", text: expect.stringContaining("vendor") });
    expect(attempt(claude.shell("echo new > /c/work/vendor/lib.js")).verdict).toBe("deny");
    expect(attempt(claude.write(String.raw`C:\work\src\b.js`, "new")).verdict).toBe("pass");
  });

  test("Codex's hook entry enforces under cmd", () => {
    const { status, stdout } = windows.cmd(codexEntry("PreToolUse"), payloadOf(claude.shell("make deploy")));
    expect([status, verdictIn(stdout).verdict]).toEqual([0, "deny"]);
  });

  test("without the package, Codex's entries under cmd say so at the start, and block nothing", () => {
    const shim = windows.path("work/node_modules/.bin/constraints.cmd");
    renameSync(shim, `${shim}.away`);
    onTestFinished(() => renameSync(`${shim}.away`, shim));
    expect(windows.cmd(codexEntry("SessionStart"), "{}")).toMatchObject({
      status: 0,
      stdout: expect.stringContaining("not installed"),
    });
    expect(windows.cmd(codexEntry("PreToolUse"), payloadOf(VENDOR))).toMatchObject({ status: 0, stdout: "" });
  });

  test("a gate opens once npm.cmd has run the tests, and closes on a change", () => {
    const deploy = () => attempt(claude.shell("make deploy")).verdict;
    expect(deploy()).toBe("deny");
    expect(windows.cmd("constraints run npm test")).toMatchObject({
      status: 0,
      stdout: expect.stringContaining("tests pass"),
    });
    expect(deploy()).toBe("pass");
    windows.write({ "work/src/app.js": "console.log('changed');\n" });
    expect(deploy()).toBe("deny");
  });

  test("the daemon enforces a file rule for a client that spells paths as Git Bash does", async () => {
    expect(windows.cmd(String.raw`set HOME=C:\home&& constraints daemon start`).status).toBe(0);
    // Linux's bash stands in for Git Bash. It can't find Node, so only the daemon can answer.
    const env = { PATH: "/none", HOME: "/c/home", TMPDIR: "/tmp", XDG_STATE_HOME: windows.path("home/.local/state") };
    const ask = (tool) =>
      spawnSync("/bin/bash", ["-c", 'PWD=/c/work; . "$0" claude', windows.client], {
        env: { ...env, CLAUDE_PROJECT_DIR: "/c/work", SHELL: "/usr/bin/bash" },
        input: payloadOf(tool),
        encoding: "utf8",
      }).stdout;
    // On a busy machine, the client may give up on a daemon that has only just started.
    await expect.poll(() => ask(VENDOR), { timeout: 30_000 }).toMatch(/"deny".*vendor/);
    expect(windows.cmd(String.raw`set HOME=C:\home&& constraints daemon stop`).status).toBe(0);
  });
});
