export interface InvariantViolation {
  constraint_id: string;
  severity: "error" | "warning" | "info";
  /** In minutes. */
  time: number;
  objects: string[];
  message: string;
  property?: string;
  observed?: unknown;
  expected?: unknown;
}

/** A check that broke, or that can't fail. It has the keys of WorkSpec's problems. */
export interface InvariantProblem {
  type: string;
  title: string;
  severity: "error" | "warning";
  detail: string;
  /** The file, and the line if it is known. */
  instance: string;
  metric_id: string;
  context: { constraint_id?: string };
  suggestions: string[];
}

/** Violations that differ only in their time and figures. */
export interface FoldedViolation {
  first: InvariantViolation;
  count: number;
  /** The first runs of consecutive times, such as `09:00–10:30`, and how many more there are. */
  ranges: string[];
  more: number;
}

export interface InvariantResult {
  id: string;
  statement?: string;
  /** `violated` takes an error, and `warned` is for less. `failed`: the check itself broke. */
  status: "held" | "warned" | "violated" | "failed";
  folded: FoldedViolation[];
}

export interface VerifyReport {
  passed: boolean;
  /** The selected time, in minutes. */
  time: number;
  violations: InvariantViolation[];
  problems: InvariantProblem[];
  invariants: InvariantResult[];
  points: number;
  /** What the checks wrote to `console`. */
  logs: string[];
}

export interface MutantResult {
  /** A built-in kind, or `own`. */
  kind: string;
  description: string;
  /** `misdirected` means that another invariant than the named one rejected it. Only `rejected` counts as caught. */
  outcome: "rejected" | "survived" | "misdirected" | "crashed";
  caught_by?: string;
  /** Each invariant that it broke, with the first violation that the healthy history doesn't have. */
  fired: { id: string; at: string; violation: InvariantViolation }[];
  crashes: InvariantProblem[];
}

export interface InvariantMutationReport {
  /** There were mutants, and each was rejected. */
  passed: boolean;
  seed: number;
  mutants: MutantResult[];
  /** `duplicates` are the invariants that fired on every mutant that this one did. */
  invariants: { id: string; statement?: string; fired: number; alone: number; duplicates: string[] }[];
  /** The kinds for which the history has nothing to damage, and what they look for. */
  skipped: { kind: string; needs: string }[];
  /** How many more places a larger `count` would damage. */
  untried: number;
  problems: InvariantProblem[];
}
