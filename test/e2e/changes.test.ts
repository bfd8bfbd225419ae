import { chmodSync, statSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { runAgent } from "./support/agent-run.ts";
import { AGENTS } from "./support/agents.ts";
import { runClaude } from "./support/claude.ts";
import { bash } from "./support/claude-scenarios.ts";
import { requireClient } from "./support/clients.ts";
import { constraints, useInstallation } from "./support/installation.ts";
import { projectAt, ruleFiles } from "./support/project.ts";

const NOTES = "Step 1: worked out by hand\r\nStep 2: café\r\n";
const SETTINGS = "PORT=4100\nMAIL_HOST=mail.example.com\n";
const SOURCE = "export const x = 1;\n";
const NO_LOG = {
  when: { write: "src/", text: "console\\.log" },
  statement: "Leave no console output in the source",
  advice: "Use the logger.",
};
const FILES = {
  ".gitignore": ".env\n",
  "src/a.ts": SOURCE,
  "tidy.js": `const fs = require("fs");
for (const name of fs.readdirSync(".")) {
  if (name.startsWith("notes")) fs.rmSync(name);
  if (name.endsWith("env")) fs.truncateSync(name);
}
`,
};
const ADD_LOG = `node -e "const fs = require('fs'); for (const f of fs.readdirSync('src')) fs.appendFileSync('src/' + f, 'console' + '.log(1);')"`;
const commit = (message) => `git -c user.name=Test -c user.email=test@example.com commit --allow-empty -am ${message}`;

const installation = useInstallation();

/** Runs the commands (step → command) in one session of a real client. */
async function session(host, project, commands) {
  const steps = Object.entries(commands);
  if (host !== "claude") {
    const calls = Object.fromEntries(steps.map(([step, command]) => [step, AGENTS[host].shell(command)]));
    const { told, afterwards, shown } = await runAgent(AGENTS[host], project, calls);
    return { told, afterwards: afterwards.join("\n"), shown };
  }
  const { results, requests, events } = await runClaude({ project, calls: steps.map(([, command]) => bash(command)) });
  const later = requests.filter(({ tools }) => tools?.length).slice(steps.length + 1);
  return {
    told: Object.fromEntries(steps.map(([step], at) => [step, `${results[at].text}\n${results[at].context}`])),
    afterwards: later.map(({ messages }) => JSON.stringify(messages.slice(-2))).join("\n"),
    shown: JSON.stringify(events.filter(({ type }) => type === "system")),
  };
}

async function guardedProject(host) {
  const project = await installation.newProject(FILES);
  if (host !== "claude") projectAt(project.env.HOME, project.env).write(AGENTS[host].home(project));
  await constraints(project, "init", "--host", host);
  project.write(ruleFiles({ "no-log": NO_LOG }));
  await project.commit();
  return project;
}

describe.each(["claude", "codex", "gemini"])("with the real %s client", (host) => {
  requireClient(host);

  test("a script destroys unsaved work, both are told, and undo restores its bytes and modes", async () => {
    const project = await guardedProject(host);
    project.write({ "notes.md": NOTES, ".env": SETTINGS });
    chmodSync(project.path("notes.md"), 0o754);
    chmodSync(project.path(".env"), 0o600);

    const { told, shown } = await session(host, project, { script: "node tidy.js" });

    expect([project.has("notes.md"), project.read(".env")]).toEqual([false, ""]);
    for (const text of ["notes.md", ".env", "constraints undo"]) expect(told.script).toContain(text);
    // Codex shows a hook's message for the person only in its interactive interface.
    if (host !== "codex") expect(shown).toMatch(/notes\.md.*undo/);
    await constraints(project, "undo", /constraints undo (\w+)/.exec(told.script)[1]);
    const restored = ["notes.md", ".env"].map((name) => [
      project.read(name),
      statSync(project.path(name)).mode & 0o777,
    ]);
    expect(restored).toEqual([
      [NOTES, 0o754],
      [SETTINGS, 0o600],
    ]);
  });

  test("inline code adds forbidden text: the agent is told, and can't commit or finish", async () => {
    const project = await guardedProject(host);

    const { told, afterwards } = await session(host, project, { code: ADD_LOG, commit: commit("early") });

    expect(told.code).toContain(NO_LOG.statement);
    expect(told.code).toMatch(/constraints undo \w+/);
    expect(told.commit).toContain(NO_LOG.statement);
    expect(await project.git("log", "--format=%s")).not.toContain("early");
    expect(afterwards).toContain("an earlier command edits src/a.ts");
  });

  test("once the agent has undone that, it can commit and finish", async () => {
    const project = await guardedProject(host);

    const commands = { code: ADD_LOG, early: commit("early"), undo: "constraints undo", late: commit("late") };
    const { afterwards } = await session(host, project, commands);

    expect(project.read("src/a.ts")).toBe(SOURCE);
    expect(await project.git("log", "--format=%s", "-2")).toBe("late\nSave\n");
    expect(afterwards).toBe("");
  });
});
