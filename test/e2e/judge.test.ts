import { existsSync, mkdirSync, symlinkSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { JUDGED, OBJECTS } from "../judge/support/project.ts";
import { DIST } from "../support/scratch.ts";
import { clientPath, requireClient } from "./support/clients.ts";
import { isolated } from "./support/isolation.ts";
import { createProject, projectAt, ruleFiles } from "./support/project.ts";
import { mustRun } from "./support/run.ts";
import { createWorkspace } from "./support/workspace.ts";

const beside = (name) => fileURLToPath(new URL(name, import.meta.url));
const PORT = 8080;
const MOCK = `http://127.0.0.1:${PORT}`;
const RULES = { small: { statement: "Keep functions small", advice: "Split it.", ...JUDGED } };
const NOTES = { command: "node", args: [beside("support/mcp-server.mjs")] };
const hookOn = (event) => ({ [event]: [{ hooks: [{ type: "command", command: 'touch "$HOME/hooked"' }] }] });

/** Each client as a person has it: pointed at the mock, with a hook and an MCP server of their own. */
const CLIENTS = {
  claude: {
    provider: "claude",
    env: {
      ANTHROPIC_BASE_URL: MOCK,
      ANTHROPIC_API_KEY: "made-up",
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      DISABLE_AUTOUPDATER: "1",
    },
    home: {
      ".claude/settings.json": JSON.stringify({ hooks: hookOn("UserPromptSubmit") }),
      ".claude.json": JSON.stringify({ mcpServers: { notes: NOTES } }),
    },
    tools: [],
  },
  codex: {
    provider: "codex",
    env: { MOCK_KEY: "made-up" },
    home: {
      ".codex/config.toml": `model = "gpt-5.5"
        model_provider = "mock"
        check_for_update_on_startup = false
        analytics.enabled = false
        model_providers.mock = { name = "mock", base_url = "${MOCK}/v1", wire_api = "responses", env_key = "MOCK_KEY" }
        mcp_servers.notes = { command = "node", args = ${JSON.stringify(NOTES.args)} }`,
    },
    tools: ["apply_patch"],
  },
  gemini: {
    provider: "gemini-cli",
    env: { GEMINI_API_KEY: "made-up", GOOGLE_GEMINI_BASE_URL: MOCK },
    home: {
      ".gemini/settings.json": JSON.stringify({
        security: { auth: { selectedType: "gemini-api-key" } },
        privacy: { usageStatisticsEnabled: false },
        general: { enableAutoUpdate: false },
        hooks: hookOn("BeforeAgent"),
        mcpServers: { notes: NOTES },
      }),
    },
    tools: [],
  },
};

let workspace;

if (requireClient("claude")) {
  beforeAll(() => {
    workspace = createWorkspace();
  });
  afterAll(() => workspace?.remove());
}

/** A trusted project whose user has this client, ahead of any other on the PATH. */
async function judgedBy(name) {
  const prefix = workspace.folder("prefix");
  mkdirSync(`${prefix}/bin`);
  const programs = {
    [name]: clientPath(name),
    constraints: `${DIST}/constraints.cjs`,
    "constraints-hook": `${DIST}/constraints-hook`,
  };
  for (const [program, target] of Object.entries(programs)) symlinkSync(target, `${prefix}/bin/${program}`);
  const project = await createProject(workspace, { prefix, files: ruleFiles(RULES) });
  const home = projectAt(project.env.HOME, project.env);
  home.write(CLIENTS[name].home);
  await mustRun(["constraints", "trust"], project);
  const play = async (command, { calls = [], reply = OBJECTS, refusal } = {}) => {
    const output = await mustRun(isolated(["node", beside("../judge/support/with-judge.mjs")]), {
      cwd: project.cwd,
      env: { ...project.env, CONSTRAINT_ENGINE_DAEMON: undefined, SHELL: "/bin/bash", ...CLIENTS[name].env },
      input: JSON.stringify({ port: PORT, command, calls, reply, refusal }),
    });
    return JSON.parse(output);
  };
  return { project, home, play };
}

describe.each(Object.entries(CLIENTS))("the real %s as judge", (name, { provider, tools }) => {
  const whenInstalled = test.runIf(existsSync(clientPath(name)));
  const check = async (options) => {
    const { home, play } = await judgedBy(name);
    home.write({
      ".config/constraint-engine/config.yaml": `model: { provider: ${provider} }`,
      "diary.txt": "private words",
    });
    const run = await play('constraints check --json --file src/a.ts --content "see @$HOME/diary.txt too"', options);
    return { ...run, home, decision: JSON.parse(run.stdout) };
  };

  whenInstalled("answers without the person's tools, hooks or files", async () => {
    const { decision, questions, home } = await check();
    expect(decision).toMatchObject({ verdict: "deny", violations: [{ judged: true }] });
    expect(questions).toHaveLength(1);
    const offered = (questions[0].tools ?? []).flatMap((tool) => tool.functionDeclarations ?? tool);
    expect(offered.map((tool) => tool.name ?? tool.type)).toEqual(tools);
    expect(JSON.stringify(questions)).not.toContain("private words");
    expect(home.has("hooked")).toBe(false);
  });

  whenInstalled("is reported in plain words when it is out of credit", async () => {
    const { decision } = await check({ refusal: "Your credit balance is too low to access the API." });
    expect(decision).toMatchObject({ verdict: "warn", problems: [expect.stringContaining("is out of credit")] });
  });
});

test("Claude Code is stopped by Claude Code as judge, with our hook installed for the user", async () => {
  const { project, home, play } = await judgedBy("claude");
  await mustRun(isolated(["constraints", "init", "--host", "claude"]), project);
  home.write({ ".claude/settings.json": project.read(".claude/settings.json") });
  const input = { file_path: project.path("src/cart.ts"), content: "export {};\n" };
  const calls = ["toolu_1", "toolu_2"].map((id) => ({ id, name: "Write", input }));
  const { questions, others } = await play(
    'constraints daemon start && claude -p "Do the task." --permission-mode bypassPermissions',
    { calls },
  );
  expect(project.has("src/cart.ts")).toBe(false);
  const results = others.at(-1).messages.flatMap(({ content }) => content);
  expect(results.filter(({ type }) => type === "tool_result")).toMatchObject(
    Array(2).fill({ is_error: true, content: expect.stringContaining('the judge objects: "It does two things."') }),
  );
  expect(questions).toHaveLength(1);
  expect(JSON.stringify(questions)).not.toContain("Constraint Engine");
});
