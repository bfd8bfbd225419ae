import { InputError } from "../../core/errors.ts";
import { excerpt } from "../../core/secrets/redact.ts";
import type { Project } from "../../project/project.ts";
import { type Draft, saveDraft } from "./drafts.ts";
import type { Interpretation, Proposal } from "./proposal.ts";
import { type ProposalOptions, propose } from "./propose.ts";

export interface AddOptions extends Pick<ProposalOptions, "commands">, Pick<Proposal, "severity" | "response"> {
  /** Ask the configured model, not the built-in proposer. */
  model?: boolean;
  /** Draft it is worded: for a model to judge at each commit, or only to be put before the agent. */
  as?: "judge" | "guidance";
}

/** What became of an instruction. */
export interface Drafted {
  status: "drafted" | "judge" | "guidance";
  drafts: Draft[];
  /** The instruction says more than its drafts enforce. */
  partly?: boolean;
  why?: string;
  /** The job, such as `test`, that the project has no known command for. */
  missing?: string;
}

function asWorded(statement: string, tier: "judge" | "guidance"): Interpretation {
  const commit = { run: "git commit -m update" };
  const checks: Omit<Proposal, "statement" | "advice"> =
    tier === "judge"
      ? {
          when: [{ run: ["git commit"] }],
          require: { judge: statement },
          examples: { stop: [commit], pass: [{ ...commit, given: { judge: true } }] },
        }
      : { when: [], examples: { stop: [], pass: [] } };
  return { kind: "checkable", partly: false, proposals: [{ statement, advice: "", ...checks }] };
}

/** Verifies what was proposed, and saves what passes. */
export async function drafted(
  project: Project,
  reading: Interpretation,
  fields: Partial<Proposal>,
  save = saveDraft,
): Promise<Drafted> {
  if (reading.kind !== "checkable")
    return { status: reading.kind, drafts: [], why: reading.why, missing: reading.missing };
  const given = Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined));
  const admissions = await Promise.all(reading.proposals.map((proposal) => save(project, { ...proposal, ...given })));
  const drafts = admissions
    .flatMap(({ draft }) => draft ?? [])
    // Two clauses may say the same thing.
    .filter(({ id }, index, all) => !id || all.findIndex((other) => other.id === id) === index);
  const fault = admissions.find(({ faults }) => faults)?.faults?.[0];
  if (drafts.length === 0)
    return { status: "judge", drafts, why: `the rule proposed for it failed its tests. ${fault}` };
  return { status: "drafted", drafts, partly: reading.partly || fault !== undefined };
}

export async function add(
  project: Project,
  typed: string,
  { model, as, commands, severity, response }: AddOptions,
): Promise<Drafted> {
  const text = typed.replace(/\s+/g, " ").trim();
  if (!text) throw new InputError('Say what the rule is: constraints add "Never push to main"');
  const reading = as
    ? asWorded(excerpt(text, 500), as)
    : model
      ? await (await import("./model-proposer.ts")).proposeByModel(project, text)
      : await propose(project, text, { commands });
  return drafted(project, reading, { severity, response });
}
