import type { Example } from "../../core/constraint.ts";
import { InputError } from "../../core/errors.ts";
import { type Group, standing } from "../../learn/observe/group.ts";
import { proposalsFor } from "../../learn/observe/proposals.ts";
import { constraintOf, type Proposal } from "../../learn/proposal.ts";
import { saveDraft } from "../drafting/drafts.ts";
import { faultsOf } from "../drafting/verify.ts";
import { stopsExample } from "../examples.ts";
import type { Workspace } from "../workspace.ts";
import { Book } from "./book.ts";
import { writeGroup } from "./files.ts";
import { analyse } from "./findings.ts";
import type { Generated, GenerateOptions } from "./index.ts";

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
async function fromEvidence({ occurrences, votes }: Group): Promise<Proposal | undefined> {
  const verdicts = standing(votes);
  const undismissed = occurrences.filter(({ id }) => verdicts.get(id)?.verdict !== "dismissed");
  const size = ({ examples }: Proposal) => examples.stop.length + examples.pass.length;
  const candidates = await Promise.all(
    proposalsFor(undismissed.length > 0 ? undismissed : occurrences, analyse).map(trimmed),
  );
  for (const proposal of candidates.sort((a, b) => size(b) - size(a)))
    if ((await faultsOf(constraintOf(proposal, "proposal"))).length === 0) return proposal;
  return undefined;
}

export async function draftFor(
  { workspace }: Book,
  group: Group,
  _: { backtest: boolean; model: boolean },
): Promise<Generated> {
  const proposal = (await fromEvidence(group)) ?? {
    statement: group.pattern,
    advice: "",
    when: [],
    examples: { stop: [], pass: [] },
  };
  const { draft, faults } = await saveDraft(workspace, { ...proposal, source: group.id });
  if (!draft) throw new InputError(`No rule could be made of ${group.id}. ${faults.join(" ")}`);
  return { ...draft, observation: group.id, pattern: group.pattern, advice: proposal.advice, warnings: [] };
}

export async function generate(workspace: Workspace, query: string, { force }: GenerateOptions): Promise<Generated> {
  const book = await Book.open(workspace);
  const group = book.find(query);
  const { missing } = book.observationOf(group);
  if (missing.length > 0 && !force)
    throw new InputError(
      [
        `${group.id} is not eligible:`,
        ...missing.map((each) => `  - ${each}`),
        "See /fm status, or pass --force to draft it anyway.",
      ].join("\n"),
    );
  const generated = await draftFor(book, group, { backtest: true, model: true });
  if (!group.files.some(({ locked }) => locked)) writeGroup(workspace, group);
  await workspace.journal.append({ kind: "drafted", rule: group.id, key: "", data: {} });
  return generated;
}
