import { dirname } from "node:path";
import { fileURLToPath } from "node:url";
import { MAY_BE_COMMAND } from "../../core/verdict/prompt-commands.ts";
import { callHook, Recent } from "../plugin-client.ts";
import type { PluginReply } from "../plugin-protocol.ts";
import { DESCRIPTION, ID, NAME, RUNTIMES } from "./manifest.ts";
import { typedText } from "./prompt.ts";

// The build bundles this into one file, which OpenClaw loads from this package or from the copy that `init` makes.

interface Sender {
  senderId?: string;
  senderIsOwner?: boolean;
}

interface Context {
  requester?: Sender;
  senderId?: string;
  agentId?: string;
  sessionKey?: string;
  runId?: string;
  workspaceDir?: string;
}

interface Event extends Sender {
  toolCallId?: string;
  result?: { content?: unknown[]; details?: { status?: string; exitCode?: number; aggregated?: string } };
}

interface Api {
  config?: { agents?: { defaults?: { workspace?: string } } };
  logger?: { warn(message: string): void };
  on(name: string, handler: (event: Event, context: Context) => unknown): void;
  registerAgentToolResultMiddleware?(handler: (event: Event, context: Context) => unknown, options: object): void;
}

const AWAITING_SENDER =
  "Constraint Engine obeys this message only if your owner sent it. Your next tool result will say whether it did.";

function newMemory() {
  return {
    workspaces: new Recent<string>(),
    refusedPrompts: new Recent<string | undefined>(),
    /** By session: the latest prompt, kept until OpenClaw says who sent it. */
    prompts: new Recent<[Event, Context]>(),
    /** By session: what the agent is told with its next result or prompt. */
    pending: new Recent<string[]>(),
    told: new Set<string>(),
    /** OpenClaw doesn't wait for `after_tool_call`, but the next call may depend on its evidence. */
    recording: Promise.resolve<PluginReply>({}),
  };
}

// OpenClaw loads a plugin more than once in a process, and calls a different copy for a tool's result.
const SLOT = Symbol.for("constraint-engine.openclaw");
const memory: ReturnType<typeof newMemory> = Reflect.get(globalThis, SLOT) ?? newMemory();
Reflect.set(globalThis, SLOT, memory);
const { workspaces, refusedPrompts, prompts, pending, told } = memory;

const isCommand = (event: Event) => MAY_BE_COMMAND.test(typedText({ ...event }));

function hold({ sessionKey }: Context, text: string | undefined): void {
  if (text) pending.set(sessionKey, [...(pending.get(sessionKey) ?? []), text]);
}

function drop({ sessionKey }: Context, text: string): void {
  const rest = pending.take(sessionKey)?.filter((each) => each !== text) ?? [];
  if (rest.length > 0) pending.set(sessionKey, rest);
}

function register(api: Api): void {
  async function send(
    hook_event_name: string,
    event: object,
    context: Context = {},
    tool_response?: string,
  ): Promise<PluginReply> {
    const { sessionKey, workspaceDir } = context;
    if (workspaceDir) workspaces.set(sessionKey, workspaceDir);
    const cwd = workspaces.get(sessionKey) ?? api.config?.agents?.defaults?.workspace ?? process.cwd();
    const payload = { hook_event_name, cwd, event: { ...event, messages: undefined }, context, tool_response };
    await memory.recording;
    const reply = await callHook("openclaw", payload, dirname(fileURLToPath(import.meta.url)));
    const { systemMessage } = reply;
    if (systemMessage && !told.has(systemMessage)) {
      told.add(systemMessage);
      api.logger?.warn(systemMessage);
      hold(context, `Tell the person: ${systemMessage}`);
    }
    return reply;
  }

  async function sendPrompt(event: Event, context: Context): Promise<void> {
    const reply = await send("before_prompt_build", event, context);
    refusedPrompts.set(context.sessionKey, reply.reason);
    hold(context, reply.context);
  }

  /** A run with no sender was started on the gateway's own machine, and so by its owner. */
  async function sendKeptPrompt({ sessionKey }: Context, sender: Sender = {}): Promise<void> {
    const kept = prompts.take(sessionKey);
    if (!kept) return;
    const [event, context] = kept;
    const senderIsOwner = sender.senderIsOwner ?? (sender.senderId ?? context.senderId) === undefined;
    if (isCommand(event)) await sendPrompt({ ...event, senderIsOwner }, context);
    else if (senderIsOwner) await send("before_prompt_build", { ...event, senderIsOwner }, context);
  }

  api.on("before_prompt_build", async (event, context) => {
    // What we add is no part of the conversation, so each turn gets it now stands.
    const opening = await send("session_start", {}, context);
    // The owner isn't known yet. A command waits, and any other prompt is checked now as a guest's. The owner's is then
    // sent again, with the same id so that its violations are recorded once.
    const prompt = { ...event, toolCallId: crypto.randomUUID() };
    prompts.set(context.sessionKey, [prompt, context]);
    if (isCommand(prompt)) hold(context, AWAITING_SENDER);
    else await sendPrompt({ ...prompt, senderIsOwner: false }, context);
    return { appendSystemContext: opening.context, prependContext: pending.take(context.sessionKey)?.join("\n\n") };
  });

  api.on("before_agent_run", async (event, context) => {
    await sendKeptPrompt(context, event);
    const reason = refusedPrompts.take(context.sessionKey);
    return reason ? { outcome: "block", reason, message: reason } : { outcome: "pass" };
  });

  api.on("before_tool_call", async (event, context = {}) => {
    // Some of OpenClaw's runtimes have no `before_agent_run`, and name the sender only here.
    await sendKeptPrompt(context, context.requester);
    const { decision, reason = "", context: warning } = await send("before_tool_call", event, context);
    hold(context, warning);
    if (decision !== "ask") return decision && { block: true, blockReason: reason };
    // A refused approval doesn't tell the agent which rule asked for it.
    hold(context, reason);
    const onResolution = (resolution: string) => resolution.startsWith("allow") && drop(context, reason);
    const question = { title: NAME, description: reason.slice(0, 256), onResolution };
    return { requireApproval: { ...question, timeoutMs: 120_000, timeoutBehavior: "deny" } };
  });

  // An agent reaches only the remembered entries of the scope that its commands are given.
  api.on("resolve_exec_env", (_, { sessionKey } = {}) => {
    const scope = process.env.CONSTRAINT_ENGINE_SCOPE || sessionKey;
    return scope ? { CONSTRAINT_ENGINE_SCOPE: scope } : undefined;
  });

  api.on("after_tool_call", (event, context) => {
    const { status, exitCode, aggregated } = event.result?.details ?? {};
    memory.recording = send(
      "after_tool_call",
      { ...event, result: { details: { status, exitCode } } },
      context,
      aggregated,
    );
    return memory.recording.then((reply) => hold(context, reply.context));
  });

  api.on("before_agent_finalize", async (event, context) => {
    const { decision, reason } = await send("before_agent_finalize", event, context);
    return decision && { action: "revise", reason };
  });

  api.registerAgentToolResultMiddleware?.(
    ({ result }, { sessionKey }) => {
      const texts = pending.take(sessionKey)?.map((text) => ({ type: "text", text }));
      return texts && { result: { ...result, content: [...(result?.content ?? []), ...texts] } };
    },
    { runtimes: RUNTIMES },
  );
}

export default { id: ID, name: NAME, description: DESCRIPTION, register };
