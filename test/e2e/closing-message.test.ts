import { describe, expect, test } from "vitest";
import { runAgent } from "./support/agent-run.ts";
import { AGENTS } from "./support/agents.ts";
import { requireClient } from "./support/clients.ts";
import { constraints, useInstallation } from "./support/installation.ts";
import { projectAt, ruleFiles } from "./support/project.ts";

const RULES = {
  wording: { when: { finish: true, says: "(?i)done" }, statement: "Say what was done", advice: "Name the change." },
};

const installation = useInstallation();

describe.each(["codex", "gemini", "copilot", "opencode", "openclaw"])("%s", (host) => {
  requireClient(host);

  test("a rule sees the closing message", async () => {
    const project = await installation.newProject({ "README.md": "# Shop\n" });
    projectAt(project.env.HOME, project.env).write(AGENTS[host].home(project));
    await constraints(project, "init", "--host", host);
    project.write(ruleFiles(RULES));
    await project.commit();

    await runAgent(AGENTS[host], project, {});

    const { violations } = JSON.parse(await constraints(project, "violations", "--json"));
    expect(violations.map((each) => each.constraint_id)).toContain("wording");
  });
});
