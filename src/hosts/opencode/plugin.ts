import { existsSync, readdirSync } from "node:fs";
import { callHook, Recent } from "../plugin-client.ts";
import type { PluginReply } from "../plugin-protocol.ts";

// The build bundles this into the one file that `init` installs. OpenCode calls every export as a plugin.

interface Call {
  sessionID?: string;
  callID?: string;
  tool?: string;
}

interface Result {
  output?: string;
  content?: unknown[];
  metadata?: { exit?: number | null };
  isError?: boolean;
}

interface BusEvent {
  type: string;
  properties: Call & { info?: { id: string; parentID?: string; agent?: string }; error?: { name: string } };
}

interface Context {
  directory: string;
  client?: {
    tui?: { showToast(request: unknown): Promise<unknown> };
    session?: { promptAsync(request: unknown): Promise<unknown> };
  };
}

/** `init` rewrites this in the user's copy. */
const ROUTE = "opencode:project";

export async function ConstraintEngine({ directory, client }: Context) {
  const subAgents = new Recent<{ parent: string; agent?: string }>();
  const openings = new Recent<Promise<PluginReply>>();
  const running = new Recent<{ warning?: string; since: number }>();
  const replies = new Recent<string | undefined>();
  const lastMessages = new Recent<string>();
  const interrupted = new Recent<true>();
  const told = new Set<string>();
  let servers: string[] = [];

  function tell(message: string): void {
    if (told.has(message)) return;
    told.add(message);
    client?.tui?.showToast({ body: { message, variant: "warning" } }).catch(() => {});
    // The full-screen interface would be garbled, and `opencode run` shows no toasts.
    if (process.argv.includes("run") || !process.stderr.isTTY) console.error(message);
  }

  async function send(hook_event_name: string, input: Call, more: object = {}): Promise<PluginReply> {
    const payload = { hook_event_name, cwd: directory, input, servers, ...subAgents.get(input.sessionID), ...more };
    const reply = await callHook(ROUTE, payload);
    if (reply.systemMessage) tell(reply.systemMessage);
    return reply;
  }

  /** A resumed session is never created, so it starts when it is first needed. */
  function opening(sessionID: string | undefined): Promise<PluginReply> {
    const reply = openings.get(sessionID) ?? send("event.session.created", { sessionID });
    openings.set(sessionID, reply);
    return reply;
  }

  /** A plugin can't block a finish, so a refusal starts another turn. */
  async function finish(sessionID: string | undefined): Promise<void> {
    const closingMessage = lastMessages.take(sessionID);
    if (interrupted.take(sessionID)) return;
    const { decision, reason } = await send("event.session.idle", { sessionID }, { closingMessage });
    const body = { parts: [{ type: "text", text: reason, synthetic: true }] };
    if (decision) await client?.session?.promptAsync({ path: { id: sessionID }, body }).catch(() => tell(`${reason}`));
  }

  return {
    async config({ mcp = {} }: { mcp?: object }) {
      servers = Object.keys(mcp).map((name) => name.replace(/[^\w-]/g, "_"));
    },

    async event({ event: { type, properties } }: { event: BusEvent }) {
      const { info, sessionID, error } = properties;
      if (type === "session.created" && info?.parentID)
        subAgents.set(info.id, { parent: subAgents.get(info.parentID)?.parent ?? info.parentID, agent: info.agent });
      if (type === "session.error" && error) interrupted.set(sessionID, true);
      if (type === "session.idle") await finish(sessionID);
    },

    async "chat.message"({ sessionID }: Call, { parts }: { parts: { type: string }[] }) {
      interrupted.delete(sessionID);
      // The text that we add isn't kept in the conversation, so each turn gets a fresh copy.
      openings.delete(sessionID);
      await opening(sessionID);
      const output = { parts: parts.filter(({ type }) => type === "text") };
      const { decision, reason, context } = await send("chat.message", { sessionID }, { output });
      replies.set(sessionID, context);
      if (!decision) return;
      tell(`${reason}`);
      throw new Error(reason);
    },

    async "experimental.chat.system.transform"({ sessionID }: Call, { system }: { system: string[] }) {
      if (sessionID === undefined) return;
      const texts = [(await opening(sessionID)).context, replies.get(sessionID)].filter(Boolean);
      // Some providers take only one system message.
      if (texts.length > 0) system.push([system.pop(), ...texts].filter(Boolean).join("\n\n"));
    },

    async "experimental.text.complete"({ sessionID }: Call, { text }: { text: string }) {
      lastMessages.set(sessionID, text);
    },

    async "tool.execute.before"(input: Call, { args }: { args: unknown }) {
      const { decision, reason, context } = await send("tool.execute.before", input, { output: { args } });
      if (decision) throw new Error(reason);
      running.set(input.callID, { warning: context, since: Date.now() });
    },

    /** While a call's script is waiting, bash or zsh is made to read it. The person's own setting is left alone. */
    async "shell.env"({ sessionID }: Call, { env }: { env: Record<string, string> }) {
      if (sessionID === undefined) return;
      const { shellFolder: folder } = await opening(subAgents.get(sessionID)?.parent ?? sessionID);
      if (!folder || !existsSync(folder) || !readdirSync(folder).some((name) => name.endsWith(".call.sh"))) return;
      if (!process.env.BASH_ENV) env.BASH_ENV ??= `${folder}/.zshenv`;
      if (!process.env.ZDOTDIR) env.ZDOTDIR ??= folder;
    },

    async "tool.execute.after"(input: Call, result: Result | undefined) {
      const { warning: before, since } = running.take(input.callID) ?? {};
      const output = { metadata: { exit: result?.metadata?.exit }, isError: result?.isError };
      const tool_response = input.tool === "bash" ? result?.output : undefined;
      const durationMs = since && Date.now() - since;
      const { context } = await send("tool.execute.after", input, { output, tool_response, durationMs });
      const warning = [before, context].filter(Boolean).join("\n\n");
      if (!warning || !result) return;
      if (Array.isArray(result.content)) result.content.push({ type: "text", text: warning });
      else result.output = `${result.output ?? ""}\n\n${warning}`;
    },
  };
}
