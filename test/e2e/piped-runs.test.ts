import { spawnSync } from "node:child_process";
import { describe, expect, test } from "vitest";
import { runAgent } from "./support/agent-run.ts";
import { AGENTS } from "./support/agents.ts";
import { runClaude } from "./support/claude.ts";
import { bash } from "./support/claude-scenarios.ts";
import { requireClient } from "./support/clients.ts";
import { constraints, useInstallation } from "./support/installation.ts";
import { projectAt, ruleFiles } from "./support/project.ts";

const PIPED = "npm test 2>&1 | tail -5";
const COMMIT = "git commit --allow-empty -m gated";
const TESTS = {
  statement: "Always run tests before commit",
  advice: "Run the tests, then retry.",
  severity: "critical",
  when: { run: "git commit" },
  require: { ran: "npm test" },
};

const installation = useInstallation();

function pathOf(program) {
  const path = spawnSync("sh", ["-c", `command -v ${program}`], { encoding: "utf8" }).stdout.trim();
  if (!path && process.env.CI) throw new Error(`${program} isn't installed.`);
  return path;
}

/** A project whose tests print that they passed, whether or not they do. */
async function gated(host, passing) {
  const project = await installation.newProject({
    "package.json": JSON.stringify({ scripts: { test: "sh suite.sh" } }),
    ".npmrc": "update-notifier=false\n",
    "suite.sh": "echo 3 passed; test -e fixed\n",
    ...(passing && { fixed: "" }),
  });
  projectAt(project.env.HOME, project.env).write(AGENTS[host]?.home(project) ?? {});
  await constraints(project, "init", "--host", host);
  project.write(ruleFiles({ tests: TESTS }));
  await project.git("config", "user.name", "Test");
  await project.git("config", "user.email", "test@example.com");
  await project.commit();
  return { project, committed: async () => (await project.git("log", "--format=%s")).includes("gated") };
}

const SANDBOX = { sandbox: { enabled: true, failIfUnavailable: true, allowUnsandboxedCommands: false } };

describe.each([
  { name: "bash", shell: "bash", needs: [], args: [] },
  { name: "zsh", shell: "zsh", needs: [], args: [] },
  { name: "its sandbox", shell: "bash", needs: ["bwrap", "socat"], args: ["--settings", JSON.stringify(SANDBOX)] },
])("Claude Code in $name, allowed only to test and commit", ({ shell, needs, args }) => {
  requireClient("claude");

  async function session({ skip }, passing) {
    const missing = [shell, ...needs].filter((program) => !pathOf(program));
    skip(missing.length > 0, `It needs ${missing.join(" and ")}.`);
    const { project, committed } = await gated("claude", passing);
    const { results, denials } = await runClaude({
      project,
      calls: [bash(PIPED), bash(COMMIT)],
      permissionMode: "default",
      before: ["constraints", "daemon", "start"],
      args: [...args, "--allowedTools", "Bash(npm test:*)", "Bash(git commit:*)"],
      env: { SHELL: pathOf(shell) },
    });
    expect(results[0]).toMatchObject({ isError: false, text: expect.stringMatching(/sh suite.sh\n\n3 passed$/) });
    expect(results[0].context).not.toContain("count");
    // Without a person, the client lists as denied every call that it would have asked about.
    return { results, denied: denials.map(({ tool_input }) => tool_input.command), committed: await committed() };
  }

  test("a piped passing run lets the commit through, with no prompt", async (context) => {
    expect(await session(context, true)).toMatchObject({ denied: [], committed: true });
  });

  test("a piped failing run doesn't", async (context) => {
    const { results, ...rest } = await session(context, false);

    expect(rest).toEqual({ denied: [COMMIT], committed: false });
    expect(results[1].text).toContain("`npm test 2>&1` failed");
  });
});

describe.each(["bash", "zsh"])("OpenCode in %s", (shell) => {
  requireClient("opencode");

  test("a piped run counts only when it passed, and the shell's own settings stay", async ({ skip }) => {
    skip(!pathOf(shell), `It needs ${shell}.`);
    const { project, committed } = await gated("opencode", false);
    projectAt(project.env.HOME, project.env).write({ ".zshenv": "export FROM=zshenv\n" });
    const call = AGENTS.opencode.shell;
    const calls = {
      failing: call(`${PIPED}; echo "[$BASH_ENV$ZDOTDIR$FROM]"`),
      early: call(COMMIT),
      fix: call("touch fixed && git add fixed"),
      passing: call(PIPED),
      late: call(COMMIT),
    };
    const { told } = await runAgent(AGENTS.opencode, project, calls, { env: { SHELL: pathOf(shell) } });

    expect(told.failing).toContain(shell === "zsh" ? "[zshenv]" : "[]");
    expect(told.early).toContain("`npm test 2>&1` failed");
    expect(told.passing).not.toContain("count");
    expect(await committed()).toBe(true);
  });
});

// These give a hook no way into the shell, other than rewriting the command, which their permission checks would see.
describe.each(["codex", "gemini", "copilot", "openclaw"])("%s", (host) => {
  requireClient(host);

  test("a piped run doesn't count, and the plain command that is taught does", { timeout: 180_000 }, async () => {
    const { project, committed } = await gated(host, true);
    const call = AGENTS[host].shell;
    const calls = { piped: call(PIPED), early: call(COMMIT), plain: call("npm test"), late: call(COMMIT) };
    const { told } = await runAgent(AGENTS[host], project, calls);

    expect(told.early).toMatch(/was piped.*`npm test` whole and by itself/);
    expect(await committed()).toBe(true);
  });
});
