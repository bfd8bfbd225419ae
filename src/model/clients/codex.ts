import { jsonLines, parseJson } from "../json.ts";
import type { Client } from "./client.ts";

interface Event {
  type?: string;
  item?: { type?: string; text?: string };
  error?: { message?: string };
}

/** Codex has no one switch for its tools. `apply_patch` has none at all, so the read-only sandbox refuses it. */
const FEATURES_OFF = [
  "hooks",
  "shell_tool",
  "unified_exec",
  "apps",
  "plugins",
  "multi_agent",
  "browser_use",
  "computer_use",
  "view_image",
  "image_generation",
  "goals",
  "sleep_tool",
  "daemon_auto_start",
];

const overrides = (settings: string[]) => settings.flatMap((setting) => ["-c", setting]);

export const codex: Client = {
  program: "codex",
  marker: "CODEX_THREAD_ID",

  // The person's config is kept, since it may name their provider, so its MCP servers are turned off one by one.
  async command({ instructions, name, query }) {
    const features = overrides(FEATURES_OFF.map((feature) => `features.${feature}=false`));
    const servers = parseJson<{ name: string }[]>(await query(["mcp", "list", "--json", ...features])) ?? [];
    const settings = overrides([
      ...servers.map((server) => `mcp_servers.${server.name}.enabled=false`),
      "agents.enabled=false",
      'web_search="disabled"',
      'approval_policy="never"',
      'model_reasoning_effort="low"',
      "notify=[]",
      `developer_instructions=${JSON.stringify(instructions)}`,
    ]);
    return {
      args: [
        ...["exec", "--json", "--ephemeral", "--skip-git-repo-check", "--sandbox", "read-only"],
        ...(name ? ["--model", name] : []),
        ...features,
        ...settings,
        "-",
      ],
    };
  },

  read({ stdout }) {
    const events = jsonLines<Event>(stdout);
    return {
      text: events.findLast(({ item }) => item?.type === "agent_message")?.item?.text,
      error: events.findLast(({ type }) => type === "turn.failed")?.error?.message,
    };
  },
};
