import { expect, test } from "vitest";
import { runClaude } from "../e2e/support/claude.ts";
import { constraints, useInstallation } from "../e2e/support/installation.ts";
import { ruleFiles } from "../e2e/support/project.ts";

const installation = useInstallation("claude");

const TOKEN = "made-up-words-for-a-test";
const START_SERVER = `CONSTRAINT_MCP_TOKEN=${TOKEN} constraints mcp --http >/dev/null 2>&1 & until (: </dev/tcp/127.0.0.1/3849) 2>/dev/null; do sleep 0.1; done`;

test.each([
  { command: "constraints", args: ["mcp"] },
  { type: "http", url: `http://localhost:3849/mcp?token=${TOKEN}` },
])("the real Claude Code calls the tools of the packed build, through %j", async (server) => {
  const files = ruleFiles({ pip: { statement: "Use uv", advice: "Run uv add.", when: { run: "pip" } } });
  const project = await installation.newProject(files);
  await constraints(project, "init", "--host", "claude");
  expect(project.has(".mcp.json")).toBe(false);
  const { results } = await runClaude({
    project,
    before: server.url && ["bash", "-c", START_SERVER],
    args: ["--mcp-config", JSON.stringify({ mcpServers: { "constraint-monitor": server } })],
    calls: [
      { name: "Bash", input: { command: "pip --version" } },
      { name: "mcp__constraint-monitor__get_violation_history", input: {} },
      { name: "mcp__constraint-monitor__check_constraints", input: { content: "pip list", type: "action" } },
    ],
  });
  expect(results[1].text).toContain('"action": "pip --version"');
  expect(results[2].text).toMatch(/"verdict": "deny"[\s\S]*Run uv add/);
});
