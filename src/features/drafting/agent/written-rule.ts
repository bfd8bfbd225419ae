import { REQUIREMENT_KEYS, REQUIREMENTS, runsCode } from "../../../core/requirements/table.ts";
import type { Constraint } from "../../../core/rule/constraint.ts";
import { SKILLS } from "../../../setup/skills.ts";
import type { Proposal } from "../proposal.ts";
import { parseRule } from "../rule-text.ts";
import { faultsOf } from "../testing/verify.ts";

/** How an agent drafts rules by itself. */
export const DRAFTING_GUIDE = (SKILLS.find(({ name }) => name === "ce-draft")?.body ?? "").replace(/^<!--.*-->\s*/, "");

/** The part of the guide that describes rules, for a model that has no commands to run. */
export const RULE_LANGUAGE = DRAFTING_GUIDE.replace(/^.*?(?=^## The file)/ms, "");

export const MOST_RETRIES = 2;

/** Reads and tests a rule that a model wrote. `examples` are some that it must get right, beside its own. */
export async function tryWritten(
  text: string,
  examples?: Proposal["examples"],
): Promise<{ rule?: Constraint; faults: string[] }> {
  const { rule, faults } = parseRule(text, "the rule");
  if (!rule) return { faults };
  if (rule.when.length === 0) return { faults: ['It has no "when", so it checks nothing.'] };
  if (runsCode(rule)) {
    const allowed = REQUIREMENT_KEYS.filter((key) => !REQUIREMENTS[key].runsCode).map((key) => `"${key}"`);
    return { faults: [`It may require only ${new Intl.ListFormat("en-GB").format(allowed)}.`] };
  }
  const stop = [...(examples?.stop ?? []), ...rule.examples.stop];
  const pass = [...(examples?.pass ?? []), ...rule.examples.pass];
  const tested = { ...rule, examples: { stop, pass } };
  const failures = await faultsOf(tested);
  return failures.length > 0 ? { faults: failures.slice(0, 10) } : { rule: tested, faults };
}

/** A model can't choose a rule's id, state or source. */
export function proposalOf(rule: Constraint, hitsAreBreaches?: boolean): Proposal {
  const { statement, advice, severity, response, when, unless, require, examples } = rule;
  return { statement, advice, severity, response, when, unless, require, examples, hitsAreBreaches };
}
