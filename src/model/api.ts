import type { Variables } from "../core/variables.ts";
import { fetchFor, proxyIn } from "../network/proxy.ts";
import { type Model, ModelError, TimedOut } from "./model.ts";
import type { Endpoint } from "./sdk.ts";

interface Provider {
  protocol: Endpoint["protocol"];
  url?: string;
  name?: string;
  /** The variables that may hold its key. With none, it needs no key. */
  keys: string[];
}

export const PROVIDERS = {
  anthropic: {
    protocol: "anthropic",
    url: "https://api.anthropic.com/v1",
    name: "claude-haiku-4-5",
    keys: ["ANTHROPIC_API_KEY"],
  },
  gemini: {
    protocol: "google",
    url: "https://generativelanguage.googleapis.com/v1beta",
    name: "gemini-flash-latest",
    keys: ["GEMINI_API_KEY", "GOOGLE_GENERATIVE_AI_API_KEY", "GOOGLE_API_KEY"],
  },
  groq: {
    protocol: "groq",
    url: "https://api.groq.com/openai/v1",
    name: "openai/gpt-oss-120b",
    keys: ["GROQ_API_KEY"],
  },
  ollama: { protocol: "openai", url: "http://localhost:11434/v1", keys: [] },
  "openai-compatible": { protocol: "openai", keys: [] },
} satisfies Record<string, Provider>;

export interface ApiSettings {
  name?: string;
  base_url?: string;
  api_key_env?: string;
}

export function apiModel(provider: Provider, settings: ApiSettings, variables: Variables): Model {
  const { name = provider.name, base_url: url = provider.url, api_key_env } = settings;
  if (!name || !url)
    throw new ModelError(`the model's ${name ? "base_url" : "name"} is missing from the user's config`);
  const keys = api_key_env ? [api_key_env] : provider.keys;
  const key = keys.map((variable) => variables[variable]?.trim()).find(Boolean);
  if (!key && keys.length > 0) throw new ModelError(`${name} needs a key, and ${keys[0]} isn't set`);
  return {
    label: name,
    async complete(prompt, milliseconds) {
      const signal = AbortSignal.timeout(Math.ceil(milliseconds));
      const { generate } = await import("./sdk.ts");
      const endpoint = { protocol: provider.protocol, url, name, key, fetch: await fetchFor(url, proxyIn(variables)) };
      return generate(endpoint, prompt, signal).catch(({ message }: Error) => {
        throw signal.aborted ? new TimedOut() : new Error(key ? message.replaceAll(key, "[redacted]") : message);
      });
    },
  };
}
