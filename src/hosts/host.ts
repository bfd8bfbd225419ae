import type { Action, Caller } from "../core/action.ts";
import type { Verdict } from "../core/verdict/verdict.ts";
import type { Fields } from "./payload.ts";

/** How a call ended. For a shell command, `ok` must mean that the line's exit status was 0. */
export type Outcome = "ok" | "failed" | "background" | "unknown";

/** The points of a session at which we are called. `before` and `after` are a tool call's. */
export type Moment = Occasion | "prompt" | "before" | "after" | "finish";

/**
 * The points at which an agent is only told things: a new context, a sub-agent's `task`, the `compaction` of a context
 * that no new start follows, and the `recall` of a prompt as it goes to the model.
 */
type Occasion = "start" | "task" | "compaction" | "recall";

/** What a hook call is about, in the same form for every host. */
export type HookEvent =
  | { kind: "start"; caller: Caller; occasion: Occasion; prompt?: string; resumed?: boolean }
  /** A tool call, a prompt that a person typed, or the end of the agent's turn. `delegate` is a sub-agent that it starts. */
  | { kind: "before"; caller: Caller; action: Action; delegate?: string }
  | { kind: "after"; caller: Caller; action: Action; outcome: Outcome; durationMs?: number }
  | { kind: "other"; caller: Caller };

export interface Answer {
  verdict: Verdict;
  /** For the agent: why it was stopped, a warning, or the opening context. */
  reason?: string;
  /** For the person. */
  notice?: string;
  /** For the person too, where the host can show it: the warnings in `reason`, in short. */
  echo?: string;
  /** For the agent: what it should keep in mind. Before a tool call, for the sub-agent that the call starts. */
  briefing?: string;
  /** For our plugin, at a start: the folder of the scripts that the agent's shell is to read. */
  shellFolder?: string;
}

export interface ToolCall {
  /** An MCP tool's is `mcp__<server>__<tool>`. */
  name: string;
  input: unknown;
  action: Action;
  /** Where a command runs, if the call names a folder. */
  directory?: string;
}

/** Where the agent is, for the hosts whose settings must be read to make sense of a payload. */
export interface AgentLocation {
  cwd: string;
  home?: string;
  scope?: string;
  worker?: string;
}

/** Files that decide whether our hook runs: in the project or the home folder, or just the latter after `~/`. */
export interface Guarded {
  files: string[];
  /** The top-level keys that matter. Without them, the whole file does. */
  keys?: string[];
}

/** The environment variables that are particular to a host. */
interface HostVariables {
  /** It sets one of these for the commands that its agent runs. */
  agent: string[];
  /** Holds the session's id, in those commands. */
  session?: string;
  /** Holds the folder in which the session started, in a hook. */
  project?: string;
  /** Holds, in the hook of a session's start, a file that the agent's shell reads before each command. */
  shellStartup?: string;
  /** Names the shell for its commands, in place of the person's login shell. */
  shell?: string;
  /** Moves its temporary folder. */
  temp?: string;
  /** Those by which a person moves its files, each with the path in the home folder that it stands for. */
  moved?: Record<string, string>;
  /** Set in the `env` of its settings, these could turn the hook off or send it elsewhere. */
  guarded?: string[];
}

/** One agent's hook protocol. Each reader throws an InputError if the payload lacks what it needs. */
export interface Host {
  name: string;
  title: string;
  can: {
    /** The host can put an `ask` to the person, and refuses the call if nobody is there. */
    ask: boolean;
    /** The host passes our text to the agent before a tool call that is allowed to run. */
    warnBefore: boolean;
    /** Our plugin can add to the environment of the agent's shell. */
    setShellVariables?: boolean;
    /** It shows the person a message. */
    tell: boolean;
    /** The moment at which the agent can be given text that is relevant to a prompt. */
    recallAt: "prompt" | "recall" | "after";
  };
  /** The shell for its commands, if that isn't the person's login shell. */
  shell?: "bash";
  /** Whether, on Windows, this tool gives its command to PowerShell without saying so. */
  usesPowerShell?(tool: string): boolean;
  /** Whether the host would run this call without asking, although it usually can ask. */
  dropsAsk?(payload: Fields): boolean;
  guarded: Guarded[];
  variables: HostVariables;
  /** It also runs the hooks of the host named `from`, with payloads of its own, and takes either form of reply. */
  borrows?: { from: string; isSender(payload: Fields, addressee: string): boolean };
  /** It has no hook of its own, but runs that of the host with this name. `borrows.isSender` tells their calls apart. */
  sharesHookOf?: string;
  /** It takes no output for a failure of the hook, so with nothing to say the reply is `{}`. */
  needsReply?: boolean;
  /** Its name as a `model.provider` in the config, if its set-up has a `modelClient`. */
  modelProvider?: string;
  /** The setting that lets commands in its sandbox write to another folder. */
  sandboxSetting?: string;
  /** The temporary folders that commands in its sandbox may be able to write to. */
  sandboxFolders?(temp: string, variables: Record<string, string>): string[];
  /** It never says that a command succeeded, so only `constraints run` gives evidence. */
  hidesSuccess?: boolean;
  /** Its transcripts give each call an id, but its hooks aren't told it. */
  hidesCallIds?: boolean;
  /** Undefined for an event that we don't handle. */
  momentOf(payload: Fields): Moment | undefined;
  callerOf(payload: Fields): Partial<Caller>;
  /** The folder that the session started in, if the payload says. */
  projectOf?(payload: Fields): string | undefined;
  /** When the event happened, for a host that gives each of its hooks the same time. */
  instantOf?(payload: Fields): number | undefined;
  /** Whether the session is resumed, and so still has what it was told before. */
  resumes?(payload: Fields): boolean;
  /** The sub-agent that a tool call starts, on a host that has no event for a sub-agent's start. */
  delegateOf?(payload: Fields): string | undefined;
  /** What the person typed; undefined for a prompt that a machine made. */
  promptOf(payload: Fields): string | undefined;
  /** The agent's last message of the turn that is ending. */
  closingMessageOf(payload: Fields): string | undefined;
  /** Resolves once the closing message can be read, on a host that saves it only after it has called the hook. */
  closingMessageSaved?(payload: Fields): Promise<void>;
  toolOf(payload: Fields, where: AgentLocation): ToolCall;
  endOf(payload: Fields, action: Action): { outcome: Outcome; durationMs?: number };
  /** What a command printed, if the host keeps that in a field of its own in the tool's result. */
  outputOf?(result: Fields): unknown;
  /** The hook's output. It gets only answers that `can` allows, and never says `allow`, which would skip the host's own prompt. */
  reply(answer: Answer, moment: Moment, payload: Fields): Fields;
}
