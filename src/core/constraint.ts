export const SEVERITIES = ["critical", "important", "minor"] as const;
export type Severity = (typeof SEVERITIES)[number];

/** Strictest first. */
export const RESPONSES = ["deny", "ask", "warn", "log"] as const;
export type Response = (typeof RESPONSES)[number];

export const STATES = ["draft", "active", "retiring", "retired"] as const;
export type State = (typeof STATES)[number];

export const FILE_TRIGGERS = ["write", "create", "edit", "delete", "read"] as const;
export const TRIGGERS = ["run", ...FILE_TRIGGERS, "call", "prompt"] as const;
export type Trigger = (typeof TRIGGERS)[number];

/** At most one trigger, and filters that must all hold for the same effect. Each list means any of its items. */
export type Condition = { [Key in Trigger | "text" | "removes" | "in" | "branch" | "agent"]?: string[] } & {
  unsaved?: boolean;
};

/** The world in which an example is judged. */
export interface Given {
  branch?: string;
  unsaved?: boolean;
  agent?: string;
  in?: string;
  files?: Record<string, string>;
}

export type Example = { [Key in Trigger | "text" | "removes"]?: string } & {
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
  examples: { stop: Example[]; pass: Example[] };
  version?: string;
  source?: string;
  reviewed?: string;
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
