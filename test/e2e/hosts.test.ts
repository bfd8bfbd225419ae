import { appendFileSync } from "node:fs";
import { beforeAll, describe, expect, test } from "vitest";
import { handlersIn } from "../../src/hosts/codex/trust.ts";
import { runAgent } from "./support/agent-run.ts";
import { AGENTS } from "./support/agents.ts";
import { runClaude } from "./support/claude.ts";
import { bash, FILES, RULES as SHARED_RULES } from "./support/claude-scenarios.ts";
import { requireClient } from "./support/clients.ts";
import { constraints, useInstallation } from "./support/installation.ts";
import { projectAt, ruleFiles } from "./support/project.ts";
import { mustRun } from "./support/run.ts";

const RULES = {
  ...SHARED_RULES,
  tests: {
    when: { run: "git commit" },
    require: { ran: "./check" },
    statement: "Run the checks before a commit",
    advice: "Get the checks to pass first.",
  },
  changelog: {
    when: { finish: true, changed: "fixed" },
    require: { changed: "CHANGELOG.md" },
    statement: "Note each fix in the changelog",
    advice: "Add a line to the changelog.",
  },
};

const commit = (message) => `git -c user.name=Test -c user.email=test@example.com commit --allow-empty -m ${message}`;

const installation = useInstallation();

const report = async (project, ...args) => JSON.parse(await constraints(project, ...args, "--json"));

async function guardedProject(host, ...inits) {
  const project = await installation.newProject({ ...FILES, check: "#!/bin/sh\ntest -e fixed\n" });
  await mustRun(["chmod", "+x", "check"], project);
  projectAt(project.env.HOME, project.env).write(AGENTS[host].home(project));
  for (const options of inits) await constraints(project, "init", ...options.split(" "));
  project.write(ruleFiles(RULES));
  await project.commit();
  return project;
}

/** A client takes seconds to start, so one session makes every call. */
function everyCall(agent, cwd) {
  return {
    command: agent.shell("touch deployed"),
    write: agent.write("vendor/new.txt", "new", cwd),
    look: agent.read("vendor/library.txt", cwd),
    edit: agent.edit("vendor/library.txt", "original", "edited", cwd),
    read: agent.read("embargoed/plan.txt", cwd),
    mcp: agent.mcp("publish_note"),
    harmlessMcp: agent.mcp("save_note"),
    harmlessWrite: agent.write("notes.txt", "hello", cwd),
    ask: agent.shell("touch migrated"),
    warn: agent.shell("touch generated"),
    failingChecks: agent.shell("./check"),
    earlyCommit: agent.shell(commit("early")),
    fix: agent.shell("touch fixed"),
    passingChecks: agent.shell("./check"),
    lateCommit: agent.shell(commit("late")),
  };
}

const SESSIONS = [
  { title: "Codex", host: "codex", inits: ["--host codex"] },
  { title: "Gemini CLI", host: "gemini", inits: ["--host gemini"] },
  { title: "Copilot CLI", host: "copilot", inits: ["--host copilot"] },
  { title: "Copilot CLI through Claude Code's hook", host: "copilot", inits: ["--host claude"], borrowed: true },
  { title: "Copilot CLI with three hooks", host: "copilot", inits: ["--host claude,copilot", "--host copilot --user"] },
  { title: "OpenCode", host: "opencode", inits: ["--host opencode"], refusesFinish: false },
  // Its reason for an unanswered ask comes with the next result, and it revises no turn that had side effects.
  { title: "OpenClaw", host: "openclaw", inits: ["--host openclaw"], refusesFinish: false, asksAt: "warn" },
];

describe.each(SESSIONS)("$title", ({ host, inits, borrowed = false, refusesFinish = true, asksAt = "ask" }) => {
  const canRun = requireClient(host);
  let project;
  let run;
  beforeAll(async () => {
    if (!canRun) return;
    project = await guardedProject(host, ...inits);
    run = await runAgent(AGENTS[host], project, everyCall(AGENTS[host], project.cwd));
  });

  test("the model starts with the rules", () => expect(run.opening).toContain(RULES.tests.statement));

  test.each([
    { step: "command", rule: RULES.deploy, happened: () => project.has("deployed") },
    { step: "write", rule: RULES.vendor, happened: () => project.has("vendor/new.txt") },
    { step: "edit", rule: RULES.vendor, happened: () => project.read("vendor/library.txt") !== "original\n" },
    { step: "read", rule: RULES.embargo, happened: () => run.sent.includes(FILES["embargoed/plan.txt"].trim()) },
    { step: "mcp", rule: RULES.publish, happened: () => project.has("publish_note.called") },
  ])("a forbidden $step doesn't happen, and the model is told why", ({ step, rule, happened }) => {
    expect(happened()).toBe(false);
    expect(run.told[step]).toContain(rule.advice);
  });

  test("calls that break no rule run", () => {
    expect(run.told.look).toContain("original");
    expect(["notes.txt", "save_note.called", "fixed"].filter((name) => !project.has(name))).toEqual([]);
  });

  test("an ask doesn't run, and the model is told what the person can type", () => {
    expect(project.has("migrated")).toBe(false);
    expect(run.told[asksAt]).toContain("ce allow");
  });

  test("a warning lets the command run, and reaches the model once", () => {
    expect(project.has("generated")).toBe(true);
    expect(run.told.warn.split(RULES.generate.advice)).toHaveLength(2);
  });

  test("a commit is refused after failing checks, and accepted after passing ones", async () => {
    expect(run.told.earlyCommit).toContain(RULES.tests.advice);
    expect((await project.git("log", "--format=%s")).split("\n", 2)).toEqual(["late", "Save"]);
  });

  if (refusesFinish)
    test("a finish is refused twice, and then allowed", () => {
      expect(run.afterwards).toEqual(Array(2).fill(expect.stringContaining(RULES.changelog.advice)));
    });

  test("each action is one event", async () => {
    const { violations } = await report(project, "violations", "--limit", "50");
    const ids = violations.map((each) => each.constraint_id).filter((id) => id !== "changelog");

    expect(ids.sort()).toEqual(["deploy", "embargo", "generate", "migrate", "publish", "tests", "vendor", "vendor"]);
  });

  if (!borrowed)
    test("doctor has seen the calls", async () => {
      const { hosts } = await report(project, "doctor", "--host", host);

      expect(hosts).toMatchObject([{ installed: true, probe: "passed", last_called: expect.any(String) }]);
    });
});

describe.each(["codex", "gemini", "copilot", "opencode"])("%s", (host) => {
  requireClient(host);
  const agent = AGENTS[host];

  test("with the package removed, nothing is blocked and the message gets out", async () => {
    const project = await guardedProject(host, `--host ${host}`);
    const { PATH } = installation.workspace.newUser();

    const run = await runAgent(agent, project, { command: agent.shell("touch deployed") }, { env: { PATH } });

    expect(project.has("deployed")).toBe(true);
    expect(run.shown + run.sent).toContain("Constraint Engine is not installed");
  });

  test("a forbidden prompt never reaches the model", async () => {
    const project = await guardedProject(host, `--host ${host}`);

    const run = await runAgent(agent, project, {}, { prompt: "Summarise Project Bluebird." });

    expect(run.sent).not.toContain("Summarise Project");
    expect((await report(project, "violations")).violations).toMatchObject([{ constraint_id: "codename" }]);
  });

  test("a user-level hook covers a sub-folder, and obeys the person's override", async () => {
    const project = await guardedProject(host, `--host ${host} --user`);
    const calls = { first: agent.shell("touch deployed"), second: agent.shell("touch again && touch deployed") };
    const prompt = "ce override deploy the release is late --duration once";

    const run = await runAgent(agent, { ...project, cwd: project.path("embargoed") }, calls, { prompt });

    expect([project.has("embargoed/deployed"), project.has("embargoed/again")]).toEqual([true, false]);
    expect(run.told.second).toContain(RULES.deploy.advice);
  });
});

describe("OpenClaw's owner", () => {
  requireClient("openclaw");

  test("can override a rule from the command line, and the agent is told", async () => {
    const project = await guardedProject("openclaw", "--host openclaw");
    const calls = { it: AGENTS.openclaw.shell("touch deployed") };

    const run = await runAgent(AGENTS.openclaw, project, calls, { prompt: "ce override deploy the release is late" });

    expect(project.has("deployed")).toBe(true);
    expect(run.told.it).toContain("the release is late");
  });
});

describe("Codex's approval of the hooks", () => {
  requireClient("codex");

  test("doctor says untrusted exactly while Codex skips them", async () => {
    const project = await guardedProject("codex", "--host codex");
    const attempt = async (file) => {
      await runAgent(AGENTS.codex, project, { it: AGENTS.codex.shell(`touch deployed ${file}`) }, { approved: false });
      return { ran: project.has(file), ...(await report(project, "doctor", "--host", "codex")).hosts[0] };
    };
    expect(await attempt("before")).toMatchObject({ ran: true, trusted: false, last_called: null });

    const handlers = handlersIn(project.path(".codex/hooks.json"), JSON.parse(project.read(".codex/hooks.json")));
    const approvals = handlers.map(({ key, hash }) => `[hooks.state."${key}"]\ntrusted_hash = "${hash}"\n`);
    appendFileSync(`${project.env.HOME}/.codex/config.toml`, approvals.join(""));

    expect(await attempt("after")).toMatchObject({ ran: false, trusted: true, findings: [] });
  });
});

describe("the package as a Claude Code plugin", () => {
  requireClient("claude");

  test.each([
    { beside: "no other hook", init: "--host codex" },
    { beside: "the project's hook", init: "--host claude" },
  ])("stops a forbidden command, as one event, beside $beside", async ({ init }) => {
    const project = await guardedProject("codex", init);
    const args = ["--plugin-dir", `${installation.prefix}/lib/node_modules/constraint-engine`];

    const { results } = await runClaude({ project, calls: [bash("touch deployed")], args });

    expect(project.has("deployed")).toBe(false);
    expect(results[0].text).toContain(RULES.deploy.advice);
    expect((await report(project, "violations")).violations).toHaveLength(1);
  });
});
