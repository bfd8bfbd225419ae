import type { Client, ClientRequest } from "../../model/client.ts";
import { jsonLines, parseJson } from "../../model/json.ts";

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

const NEWER_SWITCHES = ["agents.enabled=false", "tools.experimental_request_user_input.enabled=false"];

const overrides = (settings: string[]) => settings.flatMap((setting) => ["-c", setting]);

/**
 * Codex refuses a setting that its version lacks, so it is asked which it has. The person's config is kept, since it
 * may name their provider, so its MCP servers are turned off one by one.
 */
async function toolsOff(query: ClientRequest["query"]): Promise<string[]> {
  const known = new Set((await query(["features", "list"])).match(/^\w+/gm));
  const features = FEATURES_OFF.filter((feature) => known.has(feature)).map((feature) => `features.${feature}=false`);
  for (const switches of known.size > 0 ? [NEWER_SWITCHES, []] : []) {
    const off = overrides([...features, ...switches, 'web_search="disabled"']);
    const servers = parseJson<{ name: string }[]>(await query(["mcp", "list", "--json", ...off]));
    if (servers) return [...off, ...overrides(servers.map(({ name }) => `mcp_servers.${name}.enabled=false`))];
  }
  throw new Error("its tools can't be turned off; check that `codex features list` and `codex mcp list` work");
}

export const modelClient: Client = {
  program: "codex",
  marker: "CODEX_THREAD_ID",

  async command({ instructions, name, thorough, query }) {
    const off = await toolsOff(query);
    const settings = overrides([
      'approval_policy="never"',
      ...(thorough ? [] : ['model_reasoning_effort="low"']),
      "notify=[]",
      `developer_instructions=${JSON.stringify(instructions)}`,
    ]);
    return {
      args: [
        ...["exec", "--json", "--ephemeral", "--skip-git-repo-check", "--sandbox", "read-only"],
        ...(name ? ["--model", name] : []),
        ...off,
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
