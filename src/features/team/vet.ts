import { InputError } from "../../core/errors.ts";
import { describeProblem } from "../../core/rule/constraint.ts";
import { runExamples } from "../../enforce/examples.ts";
import { parseConstraint } from "../../rules/format/constraint.ts";
import { LIMITS, type OrganisationRule, RULE_ID } from "./protocol.ts";

/** A rule's file, if it is fit to be in force on every member's machine. Nothing in it is run. */
export async function vetRule(text: string, file: string): Promise<OrganisationRule & { statement: string }> {
  if (text.length > LIMITS.ruleLength)
    throw new InputError(`${file}: an organisation rule holds at most ${LIMITS.ruleLength} characters.`);
  const { value: rule, problems } = parseConstraint(text, { file, state: "active", origin: "team" });
  if (!rule) throw new InputError(problems.map(describeProblem).join("\n"));
  if (!RULE_ID.test(rule.id))
    throw new InputError(
      `${file}: "${rule.id}" can't be an organisation rule's id. Set id: to at most 100 letters, digits and . _ -`,
    );
  const failures = (await runExamples(rule))
    .filter(({ passed }) => !passed)
    .map(({ line, example, expected }) => ({ file, line, message: `the example \`${example}\` should ${expected}.` }));
  if (failures.length > 0) throw new InputError(failures.map(describeProblem).join("\n"));
  return { id: rule.id, text, statement: rule.statement };
}
