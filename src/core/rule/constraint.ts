import type { CodePattern } from "../syntax/rule.ts";
import type { Declaration, Tier } from "./harness.ts";

export const SEVERITIES = ["critical", "important", "minor"] as const;
export type Severity = (typeof SEVERITIES)[number];

/** Strictest first. */
export const RESPONSES = ["deny", "ask", "warn", "log"] as const;
export type Response = (typeof RESPONSES)[number];

export const STATES = ["draft", "active", "retiring", "retired"] as const;
export type State = (typeof STATES)[number];

export const AUDIT_SCOPES = ["pr", "weekly", "manual"] as const;

export const HARMS = ["erase-data", "delete-resource", "print-secret", "kill-broadly"] as const;
export type Harm = (typeof HARMS)[number];

export const FILE_TRIGGERS = ["write", "create", "edit", "delete", "read"] as const;
export const TRIGGERS = ["run", ...FILE_TRIGGERS, "call", "prompt", "pattern", "finish", "audit"] as const;
export type Trigger = (typeof TRIGGERS)[number];
type TextTrigger = Exclude<Trigger, "finish">;

/** The kinds of value that a filter or requirement can take, each as it is once read. */
export interface Values {
  boolean: boolean;
  texts: string[];
  globs: string[];
  branches: string[];
  regexes: string[];
  harms: Harm[];
  codePatterns: CodePattern[];
  scripts: string[];
  runs: Ran[];
  conditions: Condition[];
  criterion: string;
}

/** What every filter and requirement declares. */
export interface KeyDefinition<Value> {
  /** How it is read from a rule's file. */
  value: { [Kind in keyof Values]: Values[Kind] extends Value ? Kind : never }[keyof Values];
  /** What editors show for it. */
  description: string;
  /** A diff alone can't show it, so the audit of changed files skips rules that use it. */
  needsSession: boolean;
}

/** Each is defined in filters/table.ts. */
export interface Filters {
  text: string[];
  removes: string[];
  code: CodePattern[];
  in: string[];
  branch: string[];
  changed: string[];
  unsaved: boolean;
  agent: string[];
  leaks: string[];
  overwrites: boolean;
  harm: Harm[];
  exposed: boolean;
  test_database: boolean;
  local_cluster: boolean;
  says: string[];
  failing: boolean;
  untested: boolean;
  weakens: boolean;
  bypasses: boolean;
  contains: string[];
  pipes_to: string[];
  with_folder: boolean;
}

/** At most one trigger, and filters that must all hold for the same effect. A list matches if any of its items does. */
export type Condition = Partial<Record<TextTrigger, string[]> & Filters> & {
  finish?: true;
  /** Set by the reader of Constraint Monitor's files. */
  limits?: PatternLimits;
};

/** What narrows a Constraint Monitor rule. */
export interface PatternLimits {
  /** Claude Code's tool names. A write through the shell counts as `Write` or `Edit`. */
  tools?: string[];
  /** A regex on the path, where the action has one. */
  file?: string;
  /** Globs of paths that the rule leaves alone. */
  except?: string[];
  /** What the pattern is tried on, if not the action's whole text. */
  on?: "path" | "prompt";
}

/** One of these commands must have passed, in this directory, on the watched files as they are now. */
export interface Ran {
  any: string[];
  in?: string;
  watch?: string[];
}

/** Each is defined in requirements/table.ts. */
export interface Requirements {
  ran: Ran[];
  did: Condition[];
  changed: string[];
  approval: string[];
  passes: string[];
  invariant: string[];
  judge: string;
}

/** Every key must be met. */
export interface Requirement extends Partial<Requirements> {
  /** The model can only dismiss what `when` found. If no model answers, the violation remains. */
  findingStands?: boolean;
}

/** The world in which an example is judged. */
export interface Given {
  branch?: string;
  unsaved?: boolean;
  agent?: string;
  in?: string;
  files?: Record<string, string>;
  changed?: string[];
  ran?: string[];
  did?: boolean;
  failing?: boolean;
  untested?: boolean;
  passes?: boolean;
  invariant?: boolean;
  judge?: boolean;
  approval?: string[];
}

export type Example = { [Key in Exclude<TextTrigger, "pattern"> | "text" | "removes"]?: string } & {
  finish?: true;
  input?: unknown;
  given?: Given;
  line?: number;
};

export interface Constraint {
  id: string;
  statement: string;
  /** What to do instead. */
  advice: string;
  severity: Severity;
  response: Response;
  state: State;
  when: Condition[];
  unless: Condition[];
  /** Absent: what `when` picks is forbidden. */
  require?: Requirement;
  examples: { stop: Example[]; pass: Example[] };
  version?: string;
  source?: string;
  reviewed?: string;
  created?: string;
  origin: "project" | "personal" | "pack" | "team";
  pack?: string;
  /** The sub-folder that it holds for, from the top of the checkout, if that isn't the project's root. */
  folder?: string;
  /** It is read in place, from another tool's file, where it starts at `line`. */
  format?: "monitor" | "harness";
  line?: number;
  declared?: Declaration;
  /** Fields that the rule's own format adds to its violations. */
  violationFields?: Record<string, string | undefined>;
  file: string;
}

/** Something wrong in a file that a person wrote. */
export interface Problem {
  file: string;
  line?: number;
  message: string;
  /** All rules are still checked, so it fails neither an audit nor a test. */
  harmless?: true;
  /** It can go away while the file stays the same, as when a package is installed. */
  transient?: true;
}

export function withConsequence(problem: Problem, consequence: string): Problem {
  return { ...problem, message: `${problem.message.replace(/[^.?]$/, "$&.")} ${consequence}` };
}

export function describeProblem({ file, line, message }: Problem): string {
  return `${file}${line ? `:${line}` : ""}: ${message}`;
}

export function triggerOf(condition: { [Key in Trigger]?: unknown }): Trigger | undefined {
  return TRIGGERS.find((trigger) => condition[trigger] !== undefined);
}

export function inForce({ state }: Constraint): boolean {
  return state === "active" || state === "retiring";
}

export function tierOf({ when, require, declared }: Constraint): Tier {
  if (declared) return declared.tier;
  return when.length === 0 ? "unverified" : require?.judge === undefined ? "deterministic" : "agent";
}

export function atLeast(severity: Severity, lowest: Severity): boolean {
  return SEVERITIES.indexOf(severity) <= SEVERITIES.indexOf(lowest);
}
