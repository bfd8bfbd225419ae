import { stops } from "../core/verdict/verdict.ts";
import type { Answer } from "./host.ts";

/** The hook's reply to our own plugins, which are used in hosts that run no hook commands. */
export type PluginReply = {
  decision?: "deny" | "ask";
  reason?: string;
  /** For the agent, when the action goes ahead. */
  context?: string;
  /** For the person. */
  systemMessage?: string;
  shellFolder?: string;
};

export function pluginReply({ verdict, reason, notice, shellFolder }: Answer): PluginReply {
  if (!stops(verdict)) return { context: reason, systemMessage: notice, shellFolder };
  return { decision: verdict === "ask" ? "ask" : "deny", reason, systemMessage: notice };
}
