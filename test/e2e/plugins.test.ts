import { chmodSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { runAgent } from "./support/agent-run.ts";
import { AGENTS } from "./support/agents.ts";
import { RULES } from "./support/claude-scenarios.ts";
import { requireClient } from "./support/clients.ts";
import { constraints, useInstallation } from "./support/installation.ts";
import { projectAt, ruleFiles } from "./support/project.ts";

const WRAPPER = "node_modules/.bin/constraints-hook";

const installation = useInstallation();

describe.each(["opencode", "openclaw"])("%s", (host) => {
  requireClient(host);

  test("once the daemon is up, the plugin's calls start no process", async () => {
    const project = await installation.newProject({ ".gitignore": "node_modules/\n" });
    const home = projectAt(project.env.HOME, project.env);
    home.write(AGENTS[host].home(project));
    await constraints(project, "init", "--host", host);
    project.write({ ...ruleFiles(RULES), [WRAPPER]: '#!/bin/sh\ntee -a "$HOME/payloads" | constraints-hook "$@"\n' });
    chmodSync(project.path(WRAPPER), 0o755);
    await project.commit();
    const { shell } = AGENTS[host];

    const { told } = await runAgent(AGENTS[host], project, {
      daemonStarts: shell("sleep 3"),
      forbidden: shell("touch deployed"),
      harmless: shell("touch harmless"),
    });

    expect(told.forbidden).toContain(RULES.deploy.advice);
    expect([project.has("deployed"), project.has("harmless")]).toEqual([false, true]);
    expect(home.read("payloads")).toContain("needsClient");
    expect(home.read("payloads")).not.toContain("touch harmless");
  });
});
