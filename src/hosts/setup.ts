import { isAbsolute, join } from "node:path";
import type { Client } from "../model/client.ts";
import { type CommandOptions, GONE, MISSING, type PortableOptions, portableCommand } from "./hook-command.ts";
import type { Host, Moment } from "./host.ts";
import type { Fields } from "./payload.ts";
import { replyOf, silenceOf } from "./reply.ts";
import type { HookShell } from "./shells.ts";
import type { StepReader } from "./steps.ts";

export type InstallScope = "project" | "user";

/** Where a hook is, or is to be, installed. */
export interface InstallTarget {
  scope: InstallScope;
  root: string;
  /** The checkout that this one is a worktree of. */
  mainRoot?: string;
  home: string;
  variables: Record<string, string | undefined>;
}

/** Our entries in a settings file that belongs to the person. */
export interface HookEntries {
  file: string;
  /** Event name → the entry to add to that event's list. */
  events: Record<string, unknown>;
  /** Tool calls are still checked without these events. At most of them, the agent is only told things. */
  optionalEvents: string[];
  /** Top-level keys that the host insists on. */
  base?: Fields;
  /** What the host accepts in the file beyond plain JSON. With anything else, it ignores the file. */
  tolerates?: ("comments" | "byte-order mark")[];
  /** What the host runs before a tool call, on this system. */
  command: string;
}

/** A plugin that stands in for a hook command. Its files are wholly ours. */
export interface HookPlugin {
  file: string;
  /** Path → text. `file` is one of them. A path without a text is one that only an earlier version wrote. */
  files: Record<string, string | undefined>;
  command: string;
}

export interface Skill {
  name: string;
  description: string;
  /** The whole of `SKILL.md`, and that without its front matter. */
  text: string;
  body: string;
}

/** Something that keeps a host from calling an installed hook. */
export interface Obstacle {
  /** `trust` must be granted by the person. `doubt` may be an obstacle, but we can't tell. */
  kind: "trust" | "off" | "doubt";
  message: string;
  fix: string;
}

/** A settings file in JSON or TOML; empty if it isn't there. */
export type Read = (file: string) => Fields;

export interface Transcripts {
  /** The folder that holds the sessions of every project. */
  folder(place: InstallTarget): string;
  /** Rules out, by its name alone, a folder in there that can't hold sessions of these checkouts. */
  mayHold?(name: string, roots: string[]): boolean;
  /** The session's folder, for a host that shows it by the transcript's location and not by its content. */
  cwdOf?(file: string): string | undefined;
  reader(file: string): StepReader;
}

/** How one agent is set up and looked after. No hook call needs any of it. */
export interface Setup {
  host: Host;
  /** What shows that the agent is in use: a program on the PATH, a path in the project, or its user folder. */
  programs: string[];
  signs: string[];
  userFolder(place: InstallTarget): string;
  hook(place: InstallTarget): HookEntries | HookPlugin;
  /** The shell that runs the hook's command on this system. */
  shell(place: InstallTarget): HookShell;
  /** The settings file that loads the hook in another way than `init`: as a plugin, or from managed settings. */
  otherSettings?(place: InstallTarget, read: Read): string | undefined;
  /** The skill's path and text in the host's own format. */
  skill(skill: Skill, place: InstallTarget): [file: string, text: string];
  /** The trust that the host asks for before it calls the hook. Only the person grants it. */
  trustStep(place: InstallTarget): string | undefined;
  obstacles(place: InstallTarget, read: Read): Obstacle[];
  /** What can't be enforced on this host, each with what to do about it. */
  limits: { message: string; fix: string }[];
  /** The payload that the host sends before it runs a command. */
  probe(command: string, cwd: string, session: string): Fields;
  /** For an optional event at which actions are checked, a sentence that says what goes unchecked without it. */
  uncheckedWithout?: Record<string, string>;
  /** How its past sessions are found and read, for `learn` and `backtest`. */
  transcripts?: Transcripts;
  /** How its command line serves as a model. */
  modelClient?: Client;
  /** The files that make this package itself a plugin for the host: path → text. The build writes them. */
  packageFiles?(): Record<string, string>;
  /**
   * Arms for the `case` in `constraints-hook` that prints `$message` when Node can't run. They match `ROUTE:PAYLOAD`.
   * Without one, the host gets `{"systemMessage": …}`.
   */
  failureReplies?: string[];
}

/** A folder that a variable may move. */
export function folderFrom({ variables, home }: InstallTarget, host: Host, variable: string): string {
  const value = variables[variable];
  return value && isAbsolute(value) ? value : join(home, host.variables.moved?.[variable] ?? "");
}

/** The obstacles among the variables that turn a host's hooks off. */
export function switchedOffBy({ variables }: InstallTarget, ...names: string[]): Obstacle[] {
  return names
    .filter((name) => /^(1|true)$/i.test(variables[name] ?? ""))
    .map((name) => ({ kind: "off", message: `${name} turns the hook off.`, fix: "Unset it." }));
}

/** Hosts run both a project's hook and the user's, and the engine must tell the two apart to count the call once. */
export function routeOf({ name }: Host, { scope }: InstallTarget): string {
  return scope === "user" ? `${name}:user` : name;
}

/** A missing package is reported when the session starts, and one that has just been removed also at a prompt. */
export function commandOptions(host: Host, moment: Moment, canTell = host.can.tell): CommandOptions {
  const projectVariable = host.variables.project;
  if (moment === "prompt" && canTell)
    return { projectVariable, missing: JSON.stringify({ systemMessage: GONE }), printed: "ifLatelyCalled" };
  if (moment !== "start") return { projectVariable, missing: silenceOf(host) || undefined, printed: "plain" };
  // A headless run shows no notices, so the agent is asked to pass this one on.
  const reason = host.can.tell ? `Tell the person: ${MISSING}` : undefined;
  return { projectVariable, missing: replyOf(host, { verdict: "pass", reason, notice: MISSING }, moment) };
}

export function commandFor(host: Host, route: string, moment: Moment, options?: PortableOptions): string {
  return portableCommand(route, { ...commandOptions(host, moment), ...options });
}

export function entriesFor<Key extends string>(
  events: Record<Key, Moment>,
  entry: (moment: Moment) => unknown,
): Pick<HookEntries, "events" | "optionalEvents"> {
  const all = Object.entries<Moment>(events);
  return {
    events: Object.fromEntries(all.map(([event, moment]) => [event, entry(moment)])),
    optionalEvents: all
      .filter(([, moment]) => ["task", "compaction", "recall"].includes(moment))
      .map(([event]) => event),
  };
}

/** Whether the agent may load the skill by itself, unlike a skill that only a person calls. */
export function isForAgent({ text }: Skill): boolean {
  return /^user-invocable: false$/m.test(text);
}

/** A skill for a host that doesn't fill in `$ARGUMENTS`. */
export function plainSkill({ name, text }: Skill, folder: string): [string, string] {
  const plain = text.replace(/`([^`\n]*)\$ARGUMENTS`/g, `\`$1WORDS\`, with the words that follow \`${name}\``);
  return [join(folder, name, "SKILL.md"), plain.replace(/^argument-hint:.*\n/m, "")];
}

export const NO_ASK = {
  message: "It can't put a question to you, so an `ask` rule refuses the action.",
  fix: "Type `ce allow` to let the action through once.",
};
