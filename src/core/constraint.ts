export const SEVERITIES = ["critical", "important", "minor"] as const;
export type Severity = (typeof SEVERITIES)[number];

/** Strictest first. */
export const RESPONSES = ["deny", "ask", "warn", "log"] as const;
export type Response = (typeof RESPONSES)[number];

export const STATES = ["draft", "active", "retiring", "retired"] as const;
export type State = (typeof STATES)[number];

export const FILE_TRIGGERS = ["write", "create", "edit", "delete", "read"] as const;
export const TRIGGERS = ["run", ...FILE_TRIGGERS, "call", "prompt", "finish"] as const;
export type Trigger = (typeof TRIGGERS)[number];
type TextTrigger = Exclude<Trigger, "finish">;

/** At most one trigger, and filters that must all hold for the same effect. Each list means any of its items. */
export type Condition = {
  [Key in TextTrigger | "text" | "removes" | "in" | "branch" | "changed" | "agent"]?: string[];
} & {
  finish?: true;
  unsaved?: boolean;
};

/** One of these commands must have passed, in this directory, on the watched files as they are now. */
export interface Ran {
  any: string[];
  in?: string;
  watch?: string[];
}

/** Every key must be met: all of `ran` and `approval`, and any of `did` and `changed`. */
export interface Requirement {
  ran?: Ran[];
  did?: Condition[];
  changed?: string[];
  approval?: string[];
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
  approval?: string[];
}

export type Example = { [Key in TextTrigger | "text" | "removes"]?: string } & {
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
  origin: "project" | "personal" | "pack";
  pack?: string;
  file: string;
}

/** Something wrong in a file that a person wrote. */
export interface Problem {
  file: string;
  line?: number;
  message: string;
}

export function describeProblem({ file, line, message }: Problem): string {
  return `${file}${line ? `:${line}` : ""}: ${message}`;
}

export function triggerOf(condition: Condition | Example): Trigger | undefined {
  return TRIGGERS.find((trigger) => condition[trigger] !== undefined);
}

export function inForce({ state }: Constraint): boolean {
  return state === "active" || state === "retiring";
}

export function tierOf(constraint: Constraint): "deterministic" | "unverified" {
  return constraint.when.length > 0 ? "deterministic" : "unverified";
}

export function atLeast(severity: Severity, lowest: Severity): boolean {
  return SEVERITIES.indexOf(severity) <= SEVERITIES.indexOf(lowest);
}
