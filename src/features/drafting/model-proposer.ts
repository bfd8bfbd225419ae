import { InputError, messageOf } from "../../core/errors.ts";
import { REQUIREMENT_KEYS, REQUIREMENTS, runsCode } from "../../core/requirements/table.ts";
import { redact } from "../../core/secrets/redact.ts";
import { ask } from "../../model/index.ts";
import { modelConfigOf, modelOf } from "../../project/own-model.ts";
import type { Project } from "../../project/project.ts";
import { SKILLS } from "../../setup/skills.ts";
import type { Interpretation, Proposal } from "./proposal.ts";
import { ROLES } from "./roles.ts";
import { parseRule } from "./rule-text.ts";
import { surroundingsOf } from "./surroundings.ts";
import { faultsOf } from "./testing/verify.ts";

const MOST_RETRIES = 2;
const SECONDS = 120;
/** The part of the agent's skill that describes rules serves the model too. */
const GUIDE = SKILLS.find(({ name }) => name === "ce-draft")?.body.replace(/^.*?(?=^## The file)/ms, "");
const INSTRUCTIONS = `Turn "instruction", which a project gives its coding agents, into one rule for a program that checks each action.
Answer {"rule": "THE WHOLE FILE"}. If no rule can check it without stopping harmless work, answer {"kind": "judge"} when a reviewer could, and {"kind": "guidance"} otherwise.
If the data has "failures", your "earlier_rule" failed its tests in those ways: mend it. Don't use "passes", "judge" or "invariant".

${GUIDE}`;

type Answer = { rule: string } | { kind: "judge" | "guidance" };

function answerIn({ rule, kind }: Record<string, unknown>): Answer | undefined {
  if (typeof rule === "string") return { rule };
  return kind === "judge" || kind === "guidance" ? { kind } : undefined;
}

async function tried(
  text: string,
  examples?: Proposal["examples"],
): Promise<{ proposal?: Proposal; faults: string[] }> {
  const { rule, faults } = parseRule(text, "the rule");
  if (!rule) return { faults };
  const { statement, advice, severity, response, when, unless, require } = rule;
  if (when.length === 0) return { faults: ['It has no "when", so it checks nothing.'] };
  if (runsCode(rule)) {
    const allowed = REQUIREMENT_KEYS.filter((key) => !REQUIREMENTS[key].runsCode).map((key) => `"${key}"`);
    return { faults: [`It may require only ${new Intl.ListFormat("en-GB").format(allowed)}.`] };
  }
  const all = {
    stop: [...(examples?.stop ?? []), ...rule.examples.stop],
    pass: [...(examples?.pass ?? []), ...rule.examples.pass],
  };
  return {
    proposal: { statement, advice, severity, response, when, unless, require, examples: all },
    faults: await faultsOf({ ...rule, examples: all }),
  };
}

export interface ProposalRequest {
  folder?: string;
  leads?: string[];
  /** Examples that the rule must get right, beside its own. */
  examples?: Proposal["examples"];
}

/**
 * Asks the configured model for a rule. One that fails the verifier goes back with its failures, at most twice, and then
 * becomes a `why`. Throws InputError if the model can't be asked.
 */
export async function proposeByModel(
  project: Project,
  instruction: string,
  { folder = "", leads, examples }: ProposalRequest = {},
): Promise<Interpretation> {
  const here = await surroundingsOf(project, folder, []);
  const project_commands = Object.fromEntries(ROLES.map((role) => [role, here.commandsFor(role)]));
  const matter = {
    instruction: redact(instruction),
    headings: leads?.map(redact),
    only_in_folder: folder || undefined,
    project_commands,
    examples,
  };
  let feedback: { earlier_rule?: string; failures?: string[] } = {};
  for (let attempt = 0; attempt <= MOST_RETRIES; attempt++) {
    const answer = await consult(project, { ...matter, ...feedback });
    if ("kind" in answer) return { kind: answer.kind, why: "the model found no rule that can check it" };
    const { proposal, faults } = await tried(answer.rule, examples);
    if (proposal && faults.length === 0) return { kind: "checkable", proposals: [proposal], partly: false };
    feedback = { earlier_rule: answer.rule, failures: faults.slice(0, 10) };
  }
  return {
    kind: "judge",
    why: `the model's rule failed its tests ${MOST_RETRIES + 1} times. ${feedback.failures?.join(" ")}`,
  };
}

async function consult(project: Project, data: object): Promise<Answer> {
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
