import { createHash } from "node:crypto";
import type { Client } from "../../model/client.ts";
import { finalObject } from "../../model/json.ts";

interface Result {
  response?: string;
  error?: { message?: string };
}

const SETTINGS = { hooksConfig: { enabled: false }, tools: { core: [] } };
const NO_TOOLS = '[[rule]]\ntoolName = "*"\ndecision = "deny"\npriority = 999\n';

export const modelClient: Client = {
  program: "gemini",
  marker: "GEMINI_CLI",

  async command({ instructions, thorough, name = thorough ? undefined : "flash", put }) {
    put(".gemini/settings.json", JSON.stringify(SETTINGS));
    const digest = createHash("sha256").update(instructions).digest("hex").slice(0, 12);
    return {
      args: [
        ...["-p", "", "--output-format", "json", ...(name ? ["--model", name] : [])],
        ...["--extensions", "none", "--allowed-mcp-server-names", "none", "--policy", put("no-tools.toml", NO_TOOLS)],
      ],
      env: {
        // We made this folder, so it can be trusted. `--skip-trust` would leave its settings unread.
        GEMINI_CLI_TRUST_WORKSPACE: "true",
        GEMINI_SYSTEM_MD: put(`instructions-${digest}.md`, instructions),
        GEMINI_CLI_IDE_SERVER_PORT: undefined,
        GEMINI_CLI_IDE_WORKSPACE_PATH: undefined,
      },
    };
  },

  read({ stdout, stderr }) {
    const { response, error } = finalObject<Result>(stdout) ?? finalObject<Result>(stderr) ?? {};
    return { text: response, error: error?.message };
  },
};
