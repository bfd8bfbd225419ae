import { InputError } from "../../core/errors.ts";
import { excerpt } from "../../core/secrets/redact.ts";
import type { Project } from "../../project/project.ts";
import { type AdmitOptions, admitAll, type TriedDraft } from "./admit.ts";
import type { Interpretation, Proposal } from "./proposal.ts";
import { type ProposalOptions, propose } from "./propose.ts";

export interface AddOptions extends Pick<ProposalOptions, "commands">, Pick<Proposal, "severity" | "response"> {
  /** Ask the configured model, not the built-in proposer. */
  model?: boolean;
  /** Keep its wording, for a model to judge at each commit or only to be shown to the agent. */
  as?: "judge" | "guidance";
}

/** The result of drafting one instruction. */
export interface Drafted {
  status: "drafted" | "judge" | "guidance";
  drafts: TriedDraft[];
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

/** What a proposer made of one instruction. `fields` are set on each of its proposals. */
export interface Reading {
  reading: Interpretation;
  fields?: Partial<Proposal>;
  /** The person chose the response, so it isn't lowered to a warning if it fires on accepted work. */
  keepsResponse?: boolean;
}

/** Verifies what was proposed, and saves what passes. All are taken together, so that the history is read once. */
export async function draftAll(project: Project, readings: Reading[], options: AdmitOptions = {}): Promise<Drafted[]> {
  const candidates = readings.map(({ reading, fields = {}, keepsResponse }) => {
    const given = Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined));
    return (reading.kind === "checkable" ? reading.proposals : []).map(({ hitsAreBreaches, ...proposal }) => ({
      proposal: { ...proposal, ...given },
      keepsResponse: keepsResponse || hitsAreBreaches,
    }));
  });
  const admitted = await admitAll(project, candidates.flat(), options);
  return readings.map(({ reading }, at): Drafted => {
    if (reading.kind !== "checkable")
      return { status: reading.kind, drafts: [], why: reading.why, missing: reading.missing };
    const admissions = admitted.splice(0, candidates[at]?.length);
    const drafts = admissions
      .flatMap(({ draft }) => draft ?? [])
      // Two clauses may say the same thing.
      .filter(({ id }, index, all) => !id || all.findIndex((other) => other.id === id) === index);
    const fault = admissions.find(({ faults }) => faults)?.faults?.[0];
    if (drafts.length === 0)
      return { status: "judge", drafts, why: `the rule proposed for it failed its tests. ${fault}` };
    return { status: "drafted", drafts, partly: reading.partly || fault !== undefined };
  });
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
  const fields = { severity, response };
  const [result] = await draftAll(project, [{ reading, fields, keepsResponse: response !== undefined }]);
  return result as Drafted;
}
