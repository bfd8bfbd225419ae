import { appendFileSync } from "node:fs";
import { InputError } from "../../core/errors.ts";
import type { Example } from "../../core/rule/constraint.ts";
import { stopsExample } from "../../enforce/examples.ts";
import type { Project } from "../../project/project.ts";
import { type Draft, saveDraft } from "../drafting/drafts.ts";
import { constraintOf, type Proposal } from "../drafting/proposal.ts";
import { faultsOf } from "../drafting/testing/verify.ts";
import { type Group, latestVotes } from "./detect/group.ts";
import { proposalsFor } from "./detect/proposals.ts";
import { asPositive, instructionFor } from "./detect/wording.ts";
import { writeGroup } from "./files.ts";
import { analyse } from "./findings.ts";
import { ObservationLog } from "./observation-log.ts";
import type { ProposalBacktest } from "./trial.ts";
import type { Generated, GenerateOptions } from "./types.ts";

const isAdmissible = async (proposal: Proposal) => (await faultsOf(constraintOf(proposal, "proposal"))).length === 0;

/** Without the examples that it gets wrong: redaction may have spoilt one, and a fix may repeat the mistake. */
async function trimmed(proposal: Proposal): Promise<Proposal> {
  const rule = constraintOf(proposal, "proposal");
  const those = async (examples: Example[], isStopped: boolean) => {
    const stopped = await Promise.all(examples.map((example) => stopsExample(rule, example)));
    return examples.filter((_, at) => Boolean(stopped[at]) === isStopped);
  };
  return {
    ...proposal,
    examples: { stop: await those(proposal.examples.stop, true), pass: await those(proposal.examples.pass, false) },
  };
}

/** The admissible proposal that gets the most of the real commands right. */
export async function fromEvidence({
  occurrences,
  votes,
}: Pick<Group, "occurrences" | "votes">): Promise<Proposal | undefined> {
  const verdicts = latestVotes(votes);
  const undismissed = occurrences.filter(({ id }) => verdicts.get(id)?.verdict !== "dismissed");
  const size = ({ examples }: Proposal) => examples.stop.length + examples.pass.length;
  const candidates = await Promise.all(
    proposalsFor(undismissed.length > 0 ? undismissed : occurrences, analyse).map(trimmed),
  );
  for (const proposal of candidates.sort((a, b) => size(b) - size(a)))
    if (await isAdmissible(proposal)) return proposal;
  return undefined;
}

/** A mistake that is known only in words is read as an instruction. If it can't be checked, the rule is only shown to the agent. */
async function proposalFor(project: Project, group: Group, model = false): Promise<[Proposal, warnings: string[]]> {
  const evident = await fromEvidence(group);
  if (evident && !model) return [evident, []];
  const statement = evident?.statement ?? instructionFor(group.pattern);
  const reading = model
    ? await (await import("../drafting/model-proposer.ts")).proposeByModel(project, statement, {
        examples: evident?.examples,
      })
    : await (await import("../drafting/propose.ts")).propose(project, statement);
  if (reading.kind === "checkable") {
    const [first, ...others] = reading.proposals;
    const isPartial = reading.partly || others.length > 0;
    if (first && (await isAdmissible(first)))
      return [first, isPartial ? ["It checks only a part of what was observed."] : []];
  }
  if (evident)
    return [evident, ["The model proposed no rule that passes its tests, so this one is the built-in proposer's."]];
  const missing = reading.kind !== "checkable" && reading.missing;
  const cause = missing ? `The project has no known ${missing} command` : "No check was found for it";
  const warning = `${cause}, so the rule is only shown to the agent. Add "when" to its file${model ? "" : ", or try --model"}.`;
  return [{ statement: asPositive(statement), advice: "", when: [], examples: { stop: [], pass: [] } }, [warning]];
}

function warningOf({ finding, example, stopsGoodWork }: ProposalBacktest, { response }: Draft): string {
  const warning = `${finding}${example ? `, such as \`${example}\`` : ""}.`;
  if (!stopsGoodWork) return warning;
  return response === "warn"
    ? `${warning} So it only warns. To have it stop the agent, remove "response: warn" from its file.`
    : `${warning} To have it only warn, put "response: warn" in its file.`;
}

export async function draftFor(
  { project }: ObservationLog,
  group: Group,
  { inHook = false, model = false },
): Promise<Generated> {
  const [proposed, caveats] = await proposalFor(project, group, model);
  const isTried = !inHook && proposed.when.length > 0;
  const trial = isTried ? await (await import("./trial.ts")).backtestOf(project, proposed, group) : undefined;
  const objection = isTried
    ? await (await import("../drafting/history/track-record.ts")).objectionInRepository(
        project,
        constraintOf(proposed, "proposal"),
      )
    : undefined;
  const isLowered = trial?.stopsGoodWork || (objection !== undefined && !proposed.hitsAreBreaches);
  const proposal: Proposal = isLowered ? { ...proposed, response: "warn" } : proposed;
  const { draft, constraint, faults } = await saveDraft(project, { ...proposal, source: group.id });
  if (!draft) throw new InputError(`No rule could be made of ${group.id}. ${faults.join(" ")}`);
  // That rule's file doesn't name this observation, so the link is kept in the history.
  if (draft.existed)
    await project.history.append({
      kind: "drafted",
      observation: group.id,
      key: draft.id,
      data: { existing: draft.id },
    });
  // Whoever activates it may have seen only its file.
  if (trial && !draft.existed) appendFileSync(constraint.file, `\n## Before activating\n\n${trial.finding}.\n`);
  return {
    ...draft,
    observation: group.id,
    pattern: group.pattern,
    advice: proposal.advice,
    warnings: [
      ...caveats,
      ...(trial ? [warningOf(trial, draft)] : []),
      ...(objection ? [`${objection}${draft.response === "warn" ? " So it only warns." : ""}`] : []),
    ],
  };
}

export async function generate(project: Project, query: string, { force, model }: GenerateOptions): Promise<Generated> {
  const log = await ObservationLog.open(project);
  const group = log.find(query);
  const { missing } = log.observationOf(group);
  if (missing.length > 0 && !force)
    throw new InputError(
      [
        `${group.id} is not eligible:`,
        ...missing.map((each) => `  - ${each}`),
        "See /fm status, or pass --force to draft it anyway.",
      ].join("\n"),
    );
  const generated = await draftFor(log, group, { model });
  if (!group.files.some(({ locked }) => locked)) writeGroup(project, group);
  await project.history.append({ kind: "drafted", observation: group.id, key: "", data: {} });
  return generated;
}
