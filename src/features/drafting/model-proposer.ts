import { InputError, messageOf } from "../../core/errors.ts";
import { redact } from "../../core/secrets/redact.ts";
import { ask } from "../../model/index.ts";
import { modelConfigOf, modelOf } from "../../project/own-model.ts";
import type { Project } from "../../project/project.ts";
import { hitsAgainst, recordsOf } from "./admit.ts";
import { MOST_RETRIES, proposalOf, RULE_LANGUAGE, tryWritten } from "./agent/written-rule.ts";
import { outlineOf } from "./outline.ts";
import type { Interpretation, Proposal } from "./proposal.ts";
import { ROLES } from "./roles.ts";

const SECONDS = 120;
const INSTRUCTIONS = `Turn "instruction", which a project gives its coding agents, into one rule for a program that checks each action.
Answer {"rule": "THE WHOLE FILE"}. If no rule can check it without stopping harmless work, answer {"kind": "judge"} when a reviewer could, and {"kind": "guidance"} otherwise.
If the data has "failures", your "earlier_rule" failed its tests in those ways: fix it. Don't use "passes", "judge" or "invariant".
If it has "hits", the rule would have stopped that accepted work: narrow it. If every hit really does break the instruction, return it with "hits_are_breaches": true.

${RULE_LANGUAGE}`;

type Answer = { rule: string; hitsAreBreaches: boolean } | { kind: "judge" | "guidance" };

function answerIn({ rule, kind, hits_are_breaches }: Record<string, unknown>): Answer | undefined {
  if (typeof rule === "string") return { rule, hitsAreBreaches: hits_are_breaches === true };
  return kind === "judge" || kind === "guidance" ? { kind } : undefined;
}

export interface ProposalRequest {
  /** Examples that the rule must get right, beside its own. */
  examples?: Proposal["examples"];
}

/**
 * Asks the configured model for one rule. A rule that fails its tests, or fires on accepted work, goes back at most
 * twice. Throws InputError if the model can't be asked.
 */
export async function proposeByModel(
  project: Project,
  instruction: string,
  { examples }: ProposalRequest = {},
): Promise<Interpretation> {
  const here = await outlineOf(project, "", []);
  const project_commands = Object.fromEntries(ROLES.map((role) => [role, here.commandsFor(role)]));
  const matter = { instruction: redact(instruction), project_commands, examples };
  let feedback: { earlier_rule?: string; failures?: string[]; hits?: string[] } = {};
  let proposal: Proposal | undefined;
  for (let attempt = 0; attempt <= MOST_RETRIES; attempt++) {
    const answer = await askForRule(project, { ...matter, ...feedback });
    if ("kind" in answer) return { kind: answer.kind, why: "the model found no rule that can check it" };
    const { rule, faults } = await tryWritten(answer.rule, examples);
    if (!rule) {
      feedback = { earlier_rule: answer.rule, failures: faults };
      continue;
    }
    proposal = proposalOf(rule, answer.hitsAreBreaches && feedback.hits !== undefined);
    const hits = proposal.hitsAreBreaches ? [] : hitsAgainst(rule, (await recordsOf(project, [rule]))[0]);
    if (hits.length === 0) break;
    feedback = { earlier_rule: answer.rule, hits };
  }
  if (proposal) return { kind: "checkable", proposals: [proposal], partly: false };
  return {
    kind: "judge",
    why: `the model's rule failed its tests ${MOST_RETRIES + 1} times. ${feedback.failures?.join(" ")}`,
  };
}

async function askForRule(project: Project, data: object): Promise<Answer> {
  try {
    const config = modelConfigOf(project);
    return await ask(
      await modelOf(project, config),
      { instructions: INSTRUCTIONS, data, read: answerIn },
      (config.timeout_seconds ?? SECONDS) * 1000,
    );
  } catch (error) {
    throw new InputError(`No rule was proposed: ${messageOf(error)}`);
  }
}
