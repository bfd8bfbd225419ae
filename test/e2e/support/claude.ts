import { randomUUID } from "node:crypto";
import { fileURLToPath } from "node:url";
import { clientPath } from "./clients.ts";
import { isolated } from "./isolation.ts";
import { run } from "./run.ts";

const beside = (name) => fileURLToPath(new URL(name, import.meta.url));

// Every run has a network of its own, so the port is always free.
const PORT = 8080;

export const OFFLINE = {
  ANTHROPIC_BASE_URL: `http://127.0.0.1:${PORT}`,
  ANTHROPIC_API_KEY: "made-up",
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
  DISABLE_TELEMETRY: "1",
  DISABLE_AUTOUPDATER: "1",
  DISABLE_ERROR_REPORTING: "1",
};

const MCP_CONFIG = { mcpServers: { notes: { command: "node", args: [beside("mcp-server.mjs")] } } };

/**
 * Runs the real Claude Code, headless, against a model that makes `calls` (`{ name, input }`) one at a time.
 * `before` is a command to run first in the same namespace. `args` and `env` are added to the client's.
 */
export async function runClaude({
  project,
  prompt = "Do the task.",
  calls = [],
  permissionMode = "bypassPermissions",
  before,
  args = [],
  env = {},
}) {
  const script = calls.map((call) => ({ id: `toolu_${randomUUID().replaceAll("-", "")}`, ...call }));
  const usesMcp = calls.some(({ name }) => name.startsWith("mcp__"));
  // The client offers these only when they are asked for by name.
  const searchTools = ["Grep", "Glob"].filter((tool) => calls.some(({ name }) => name === tool));
  const command = [
    ...[clientPath("claude"), "-p", prompt, "--permission-mode", permissionMode],
    ...["--output-format", "stream-json", "--verbose"],
    ...(usesMcp ? ["--mcp-config", JSON.stringify(MCP_CONFIG)] : []),
    ...searchTools.flatMap((tool) => ["--allowedTools", tool]),
    ...args,
  ];
  const { status, stdout, stderr } = await run(isolated(["node", beside("with-model.mjs")]), {
    cwd: project.cwd,
    env: { ...project.env, CONSTRAINT_ENGINE_DAEMON: undefined, SHELL: "/bin/bash", ...OFFLINE, ...env },
    input: JSON.stringify({ model: beside("anthropic-model.mjs"), port: PORT, calls: script, before, command }),
  });
  if (status !== 0) throw new Error(`The run failed with status ${status}.\n${stderr}`);

  const record = JSON.parse(stdout);
  const events = record.output
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));
  const outcomes = events.filter(({ type }) => type === "result");
  if (outcomes.length === 0) throw new Error(`Claude Code exited with ${record.status} and no result.\n${stderr}`);
  const requests = record.requests.filter(({ path }) => path === "/v1/messages").map(({ body }) => body);
  return {
    results: script.map(({ id }) => received(id, requests)),
    denials: outcomes.flatMap((outcome) => outcome.permission_denials),
    requests,
    events,
  };
}

/** What the model was sent in answer to one call, or undefined if it never made the call. */
function received(id, requests) {
  for (const { messages } of requests) {
    const turn = messages.slice(messages.findLastIndex(({ role }) => role === "assistant") + 1);
    const blocks = turn.flatMap(({ content }) => content);
    const result = blocks.find((block) => block.tool_use_id === id);
    if (!result) continue;
    const others = blocks.filter((block) => block !== result);
    return { text: textOf(result.content), isError: result.is_error === true, context: textOf(others) };
  }
}

function textOf(content) {
  return [content]
    .flat()
    .map((block) => block.text ?? (typeof block === "string" ? block : ""))
    .join("\n");
}
