// The build makes this file a bundle of its own, so it imports only types from its neighbours.
import { createAnthropic } from "@ai-sdk/anthropic";
import { createGoogleGenerativeAI } from "@ai-sdk/google";
import { createGroq } from "@ai-sdk/groq";
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { APICallError, generateText, type LanguageModel } from "ai";
import type { Prompt } from "./model.ts";

export interface Endpoint {
  protocol: "anthropic" | "google" | "groq" | "openai";
  url: string;
  name: string;
  key?: string;
  fetch: typeof fetch;
}

/** A model that reasons spends most of these before it answers. */
const MOST_TOKENS = { quick: 4096, thorough: 32_000 };

// Its warnings go to standard output, where a host expects the hook's reply.
globalThis.AI_SDK_LOG_WARNINGS ??= false;

function languageModel({ protocol, url, name, key, fetch }: Endpoint): LanguageModel {
  const options = { baseURL: url, apiKey: key, fetch };
  if (protocol === "anthropic") return createAnthropic(options)(name);
  if (protocol === "google") return createGoogleGenerativeAI(options)(name);
  if (protocol === "groq") return createGroq(options)(name);
  return createOpenAICompatible({ ...options, name: "compatible" })(name);
}

export async function generate(endpoint: Endpoint, prompt: Prompt, abortSignal: AbortSignal): Promise<string> {
  try {
    const { text } = await generateText({
      model: languageModel(endpoint),
      system: prompt.instructions,
      prompt: prompt.data,
      // OpenAI's newer models reject the parameter that compatible servers take.
      maxOutputTokens: endpoint.protocol === "openai" ? undefined : MOST_TOKENS[prompt.thorough ? "thorough" : "quick"],
      // A provider's back-off can outlast the time limit, and would hide the cause.
      maxRetries: 0,
      abortSignal,
    });
    return text;
  } catch (error) {
    if (!APICallError.isInstance(error) || error.statusCode === undefined) throw error;
    // A body that isn't this protocol's is a reply like any other that holds no answer.
    if (error.statusCode < 300) return "";
    throw new Error(`HTTP ${error.statusCode}: ${error.message}`);
  }
}
