import { describe, expect, test } from "vitest";
import { dashboardIn } from "../dashboard/support.ts";
import { runAgent } from "./support/agent-run.ts";
import { AGENTS } from "./support/agents.ts";
import { runClaude } from "./support/claude.ts";
import { bash, RULES } from "./support/claude-scenarios.ts";
import { requireClient } from "./support/clients.ts";
import { constraints, useInstallation } from "./support/installation.ts";
import { projectAt, ruleFiles } from "./support/project.ts";

const installation = useInstallation();

/** `observe` says what became of a forbidden command, beside what the dashboard reports. */
async function guarded(host) {
  const project = await installation.newProject(ruleFiles({ deploy: RULES.deploy }));
  projectAt(project.env.HOME, project.env).write(AGENTS[host]?.home(project) ?? {});
  await constraints(project, "init", "--host", host);
  const { call } = await dashboardIn({ root: project.cwd, env: project.env }, { CONSTRAINT_ENGINE_DAEMON: "off" });
  const observe = async (file) => {
    const { status, hosts } = (await call("system-health")).data;
    return { ran: project.has(file), state: hosts.find((each) => each.host === host).state, status };
  };
  return { project, observe };
}

describe.each([
  { host: "codex", untrusted: { approved: false } },
  // Without that variable, Copilot itself refuses the command.
  { host: "copilot", untrusted: { env: { COPILOT_ALLOW_ALL: undefined } }, ran: false },
])("$host, headless and without trust", ({ host, untrusted, ran = true }) => {
  requireClient(host);

  test("is off while it skips the hook, and partly on once an option has made it call", async () => {
    const { project, observe } = await guarded(host);
    const attempt = async (file, options) => {
      await runAgent(AGENTS[host], project, { it: AGENTS[host].shell(`touch deployed ${file}`) }, options);
      return observe(file);
    };
    expect(await attempt("first", untrusted)).toEqual({ ran, state: "off", status: "off" });
    expect(await attempt("second")).toEqual({ ran: false, state: "partial", status: "degraded" });
  });
});

describe("Claude Code, headless", () => {
  requireClient("claude");

  test("is live exactly while it stops a forbidden command", async () => {
    const { project, observe } = await guarded("claude");
    const attempt = async (file) => {
      await runClaude({ project, calls: [bash(`touch deployed ${file}`)] });
      return observe(file);
    };
    expect(await observe("first")).toEqual({ ran: false, state: "never called", status: "healthy" });
    expect(await attempt("first")).toEqual({ ran: false, state: "live", status: "healthy" });

    project.write({ ".claude/settings.local.json": '{"disableAllHooks": true}' });
    expect(await attempt("disabled")).toEqual({ ran: true, state: "off", status: "off" });

    const settings = JSON.parse(project.read(".claude/settings.json"));
    settings.hooks.PreToolUse[0].matcher = "Write";
    project.write({ ".claude/settings.json": JSON.stringify(settings), ".claude/settings.local.json": "{}" });
    expect(await attempt("limited")).toEqual({ ran: true, state: "failing", status: "off" });
  });
});
