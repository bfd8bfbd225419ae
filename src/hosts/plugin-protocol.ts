import { pathToFileURL } from "node:url";
import { BUILD } from "../core/build.ts";
import { stops } from "../core/verdict/verdict.ts";
import type { Answer, Moment } from "./host.ts";
import type { Fields } from "./payload.ts";

/** The hook's reply to our own plugins, which are used in hosts that run no hook commands. */
export type PluginReply = {
  decision?: "deny" | "ask";
  reason?: string;
  /** For the agent, when the action goes ahead. */
  context?: string;
  /** For the person. */
  systemMessage?: string;
  shellFolder?: string;
  /** The URL of the installed module that exports `askDaemon`. It is given if the payload has `needsClient`. */
  client?: string;
};

/** Resolves to the hook's output, or to undefined if the daemon doesn't give one. */
export type AskDaemon = (route: string, cwd: string, payload: string) => Promise<string | undefined>;

/** An agent keeps a module for as long as it runs, so each build's has a name of its own. */
export const daemonClientName = (build: string) => `daemon-client-${build}.mjs`;

export function pluginReply(answer: Answer, _: Moment, { needsClient }: Fields = {}): PluginReply {
  const { verdict, reason, notice: systemMessage, shellFolder } = answer;
  const client = needsClient
    ? new URL(daemonClientName(BUILD.id), pathToFileURL(import.meta.filename)).href
    : undefined;
  if (!stops(verdict)) return { context: reason, systemMessage, shellFolder, client };
  return { decision: verdict === "ask" ? "ask" : "deny", reason, systemMessage, client };
}
