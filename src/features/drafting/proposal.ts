import type { Condition, Constraint, Example, Requirement, Response, Severity } from "../../core/rule/constraint.ts";

/** A rule that something proposes. It becomes a draft only once the verifier has admitted it. */
export interface Proposal {
  /** What to do, rather than what to avoid. */
  statement: string;
  /** What the agent is told when it is stopped. */
  advice: string;
  severity?: Severity;
  response?: Response;
  when: Condition[];
  unless?: Condition[];
  require?: Requirement;
  examples: { stop: Example[]; pass: Example[] };
  /** The observation or instruction line that it came from. */
  source?: string;
  /** Its proposer saw the accepted work that it fires on, and found that this work does break the instruction. */
  hitsAreBreaches?: boolean;
}

/** What the built-in proposer makes of an instruction. */
export type Interpretation =
  /** `partly`: the instruction says more than the proposals enforce. `quote` is it with the heading that it needs. */
  | { kind: "checkable"; proposals: Proposal[]; partly: boolean; quote?: string }
  /** `missing` is what the project has no known command for, such as `test`. */
  | { kind: "judge" | "guidance"; why?: string; missing?: string };

/** The proposal as it would load from a file. */
export function constraintOf(proposal: Proposal, id: string, file = `${id}.md`): Constraint {
  const { severity = "important", response = severity === "minor" ? "warn" : "deny", unless = [] } = proposal;
  return { ...proposal, id, file, severity, response, unless, state: "draft", origin: "project" };
}

/** A key that is equal for rules that check the same thing, however they are worded. */
export function logicOf({ when, unless = [], require, statement }: Proposal): string {
  const sorted = (_: string, value: unknown) =>
    value?.constructor === Object ? Object.fromEntries(Object.entries(value).sort()) : value;
  return JSON.stringify(when.length > 0 ? [when, unless, require] : statement, sorted);
}
