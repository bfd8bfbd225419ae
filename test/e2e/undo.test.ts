import { chmodSync, statSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { runAgent } from "./support/agent-run.ts";
import { AGENTS } from "./support/agents.ts";
import { runClaude } from "./support/claude.ts";
import { bash } from "./support/claude-scenarios.ts";
import { requireClient } from "./support/clients.ts";
import { constraints, useInstallation } from "./support/installation.ts";
import { projectAt } from "./support/project.ts";

const UNSAVED = {
  "notes.md": "Call the bank on Monday\r\nAsk Ida about the lease",
  ".env": "DB_PASSWORD=madeUpQ8Zr2mVt61Lp\n",
};
const MODES = { "notes.md": 0o640, ".env": 0o600 };
const FILES = {
  ".gitignore": ".env\n",
  "tidy.js": `const fs = require("fs");
for (const name of fs.readdirSync(".")) {
  if (name.endsWith("s.md")) fs.unlinkSync(name);
  if (name.endsWith("nv")) fs.truncateSync(name);
}`,
};

const installation = useInstallation();

/** What the model was told after each command, and all that the person was shown. */
async function session(host, project, commands) {
  if (host === "claude") {
    const { results, events } = await runClaude({ project, calls: commands.map((command) => bash(command)) });
    return { told: results.map((result) => JSON.stringify(result)), shown: JSON.stringify(events) };
  }
  const { told, shown } = await runAgent(AGENTS[host], project, { ...commands.map(AGENTS[host].shell) });
  return { told: Object.values(told), shown };
}

describe.each(["claude", "codex", "gemini"])("%s", (host) => {
  requireClient(host);

  test("a script deletes the notes and empties .env: both are told, and the agent's undo restores them", async () => {
    const project = await installation.newProject(FILES);
    projectAt(project.env.HOME, project.env).write(AGENTS[host]?.home(project) ?? {});
    await constraints(project, "init", "--host", host);
    await project.commit();
    project.write(UNSAVED);
    for (const [name, mode] of Object.entries(MODES)) chmodSync(project.path(name), mode);

    const { told, shown } = await session(host, project, ["node tidy.js", "constraints undo"]);

    expect(told[0]).toMatch(
      /destroyed work that the person hadn't saved in git: \.env, notes\.md.*constraints undo [\da-f]{8}/,
    );
    expect(told[1]).toContain("restored notes.md");
    for (const [name, text] of Object.entries(UNSAVED))
      expect([project.read(name), statSync(project.path(name)).mode & 0o777]).toEqual([text, MODES[name]]);
    const calls = JSON.parse(await constraints(project, "changes", "--json"));
    expect(calls.map(({ action }) => action)).toEqual([`undo ${calls[1].id}`, "node tidy.js"]);
    expect(JSON.parse(await constraints(project, "observations", "list", "--json"))).toEqual([]);
    // Codex shows a hook's message only in its interactive interface.
    if (host !== "codex") expect(shown).toContain("destroyed your unsaved work in .env, notes.md");
  });
});
