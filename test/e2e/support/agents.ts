import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { clientPath, OPENCLAW_NODE } from "./clients.ts";

// Every run has a network of its own, so the port is always free.
export const PORT = 8080;
const MODEL = `http://127.0.0.1:${PORT}`;
const SERVER = fileURLToPath(new URL("mcp-server.mjs", import.meta.url));

const patch = (...lines) => ["*** Begin Patch", ...lines, "*** End Patch"].join("\n");
const json = JSON.stringify;

/** How to run each real client offline, and the calls that its model makes. `home` holds its settings. */
export const AGENTS = {
  codex: {
    home: ({ cwd }) => ({
      ".codex/config.toml": [
        'model = "gpt-5.5"',
        'model_provider = "mock"',
        "check_for_update_on_startup = false",
        `[model_providers.mock]\nname = "mock"\nbase_url = "${MODEL}/v1"\nwire_api = "responses"\nenv_key = "MOCK_KEY"`,
        "[analytics]\nenabled = false",
        "[features]\nplugins = false\napps = false\ndaemon_auto_start = false",
        `[mcp_servers.notes]\ncommand = "node"\nargs = [${json(SERVER)}]\nrequired = true`,
        `[projects.${json(cwd)}]\ntrust_level = "trusted"\n`,
      ].join("\n"),
    }),
    env: { MOCK_KEY: "made-up" },
    command: (prompt, { approved = true } = {}) => [
      ...[clientPath("codex"), "exec", "--json", "--dangerously-bypass-approvals-and-sandbox"],
      ...(approved ? ["--dangerously-bypass-hook-trust"] : []),
      prompt,
    ],
    shell: (cmd) => ({ name: "exec_command", input: { cmd, login: false } }),
    write: (path, text) => ({ name: "apply_patch", input: patch(`*** Add File: ${path}`, `+${text}`) }),
    edit: (path, old, next) => ({
      name: "apply_patch",
      input: patch("*** Add File: beside.txt", "+x", `*** Update File: ${path}`, "@@", `-${old}`, `+${next}`),
    }),
    read: (path) => AGENTS.codex.shell(`cat ${path}`),
    mcp: (name) => ({ name, namespace: "mcp__notes", input: { text: "hello" } }),
  },

  gemini: {
    home: () => ({
      ".gemini/settings.json": json({
        security: { auth: { selectedType: "gemini-api-key" } },
        privacy: { usageStatisticsEnabled: false },
        telemetry: { enabled: false },
        general: { enableAutoUpdate: false },
        mcpServers: { notes: { command: "node", args: [SERVER] } },
      }),
    }),
    env: { GEMINI_API_KEY: "made-up", GOOGLE_GEMINI_BASE_URL: MODEL, GEMINI_CLI_TRUST_WORKSPACE: "true" },
    command: (prompt) => [clientPath("gemini"), "-m", "gemini-2.5-pro", "-p", prompt, "-o", "stream-json", "--yolo"],
    shell: (command) => ({ name: "run_shell_command", input: { command, description: "Run it" } }),
    write: (file_path, content) => ({ name: "write_file", input: { file_path, content } }),
    edit: (file_path, old_string, new_string) => ({
      name: "replace",
      input: { file_path, old_string, new_string, instruction: "Change it" },
    }),
    read: (file_path) => ({ name: "read_file", input: { file_path } }),
    mcp: (name) => ({ name: `mcp_notes_${name}`, input: { text: "hello" } }),
  },

  copilot: {
    home: () => ({
      ".copilot/mcp-config.json": json({
        mcpServers: { notes: { type: "local", command: "node", args: [SERVER], tools: ["*"] } },
      }),
    }),
    env: {
      COPILOT_OFFLINE: "true",
      COPILOT_AUTO_UPDATE: "false",
      COPILOT_PROVIDER_BASE_URL: MODEL,
      COPILOT_PROVIDER_TYPE: "anthropic",
      COPILOT_PROVIDER_API_KEY: "made-up",
      COPILOT_MODEL: "claude-sonnet-4.5",
      COPILOT_ALLOW_ALL: "true",
    },
    command: (prompt) => [clientPath("copilot"), "-p", prompt],
    shell: (command) => ({ name: "bash", input: { command, description: "Run it" } }),
    write: (path, file_text, cwd) => ({ name: "create", input: { path: join(cwd, path), file_text } }),
    edit: (path, old_str, new_str, cwd) => ({ name: "edit", input: { path: join(cwd, path), old_str, new_str } }),
    read: (path, cwd) => ({ name: "view", input: { path: join(cwd, path) } }),
    mcp: (name) => ({ name: `notes-${name}`, input: { text: "hello" } }),
  },

  opencode: {
    home: () => ({
      ".config/opencode/opencode.json": json({
        model: "mock/m",
        autoupdate: false,
        share: "disabled",
        provider: {
          mock: {
            npm: "@ai-sdk/anthropic",
            options: { baseURL: `${MODEL}/v1`, apiKey: "made-up" },
            models: { m: { tool_call: true } },
          },
        },
        mcp: { notes: { type: "local", command: ["node", SERVER] } },
      }),
    }),
    env: {
      OPENCODE_DISABLE_AUTOUPDATE: "1",
      OPENCODE_DISABLE_MODELS_FETCH: "1",
      OPENCODE_DISABLE_DEFAULT_PLUGINS: "1",
      OPENCODE_DISABLE_LSP_DOWNLOAD: "1",
      npm_config_offline: "true",
    },
    command: (prompt) => [clientPath("opencode"), "run", "--format", "json", prompt],
    shell: (command) => ({ name: "bash", input: { command, description: "Run it" } }),
    write: (filePath, content) => ({ name: "write", input: { filePath, content } }),
    edit: (filePath, oldString, newString) => ({ name: "edit", input: { filePath, oldString, newString } }),
    read: (filePath) => ({ name: "read", input: { filePath } }),
    mcp: (name) => ({ name: `notes_${name}`, input: { text: "hello" } }),
  },

  openclaw: {
    home: ({ cwd }) => ({
      ".openclaw/openclaw.json": json({
        agents: { defaults: { workspace: cwd, skipBootstrap: true, model: { primary: "mock/m" } } },
        models: {
          providers: {
            mock: { baseUrl: MODEL, apiKey: "made-up", api: "anthropic-messages", models: [{ id: "m", name: "m" }] },
          },
        },
        mcp: { servers: { notes: { command: "node", args: [SERVER], cwd } } },
        tools: { toolSearch: false },
        plugins: { entries: { "constraint-engine": { enabled: true, hooks: { allowConversationAccess: true } } } },
      }),
    }),
    env: {},
    command: (prompt) => [
      OPENCLAW_NODE,
      clientPath("openclaw"),
      "agent",
      "--local",
      "--session-id",
      "one",
      "-m",
      prompt,
    ],
    shell: (command) => ({ name: "exec", input: { command } }),
    write: (path, content) => ({ name: "write", input: { path, content } }),
    edit: (path, oldText, newText) => ({ name: "edit", input: { path, edits: [{ oldText, newText }] } }),
    read: (path) => ({ name: "read", input: { path } }),
    mcp: (name) => ({ name: `notes__${name}`, input: { text: "hello" } }),
  },
};
