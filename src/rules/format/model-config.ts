import * as z from "zod";
import { mapping, word } from "../../files/schema.ts";
import { HOSTS } from "../../hosts/index.ts";

const KEYLESS = "doesn't belong in a file. Put the key in an environment variable, and name that in api_key_env.";
const COMMAND_LINES: [string, ...string[]] = ["agent", ...HOSTS.flatMap(({ modelProvider }) => modelProvider ?? [])];
const MODEL_PROVIDERS = [
  ...COMMAND_LINES,
  "anthropic",
  "gemini",
  "groq",
  "ollama",
  "openai-compatible",
  "none",
] as const;

const fields = mapping(
  {
    provider: word(MODEL_PROVIDERS).optional().describe("Defaults to agent: the agent's own command line."),
    name: z.string().min(1, "is empty").optional().describe("The model, as its provider names it."),
    base_url: z
      .url({ protocol: /^https?$/, error: "must start with http:// or https://" })
      .optional()
      .describe("The API's address, with its version: http://localhost:11434/v1."),
    api_key_env: z
      .string()
      .regex(/^[A-Z_][A-Z0-9_]*$/, "must be the name of an environment variable, in capitals, and not the key")
      .optional()
      .describe("The environment variable that holds the key."),
    timeout_seconds: z.number().positive("must be more than 0").optional().describe("A shorter wait for an answer."),
  },
  { api_key: KEYLESS, apiKey: KEYLESS, key: KEYLESS, model: "is called name here.", url: "is called base_url here." },
);

export const modelSchema = fields
  .superRefine(({ provider, name, base_url }, context) => {
    const object = (message: string) => context.addIssue({ code: "custom", message });
    if (base_url && COMMAND_LINES.includes(provider ?? "agent"))
      object("base_url needs a provider, such as openai-compatible");
    if (!base_url && provider === "openai-compatible") object(`${provider} needs a base_url`);
    if (!name && (provider === "ollama" || provider === "openai-compatible")) object(`${provider} needs a name`);
  })
  .describe("The model that judges. It is read only from the user's own config.");
