import type { Constraint } from "../../core/rule/constraint.ts";
import { stops } from "../../core/verdict/verdict.ts";
import { inGroups } from "../../enforce/time-limit.ts";
import type { Project } from "../../project/project.ts";
import { type Draft, draftOf, previewDraft, saveDraft, saveDraftText } from "./drafts.ts";
import { hitsOf, type TrackRecord, trackRecords } from "./history/track-record.ts";
import { covers, withoutOverlaps } from "./overlap.ts";
import { constraintOf, logicOf, type Proposal } from "./proposal.ts";
import type { BacktestOptions } from "./testing/backtest.ts";

export interface TriedDraft extends Draft {
  /** What it would have stopped. Absent if the project had the rule already. */
  backtest?: TrackRecord;
  /** It only warns, because it fires on accepted work. */
  lowered?: true;
}

export interface Candidate {
  proposal: Proposal;
  /** Its response was chosen on purpose, so it stays even if the rule fires on accepted work. */
  keepsResponse?: boolean;
}

export interface AdmitOptions extends Pick<BacktestOptions, "onProgress"> {
  dryRun?: boolean;
}

/** Drafting waits for the replay, so it reads only the newest sessions. */
const MOST_TRANSCRIPT_BYTES = 50_000_000;
/** Whoever confirms that every hit breaks the instruction has to see them. */
const HITS_SHOWN = 20;
const PROMISE_TO_ASK = /^(always )?(ask|check with|confirm|get (approval|permission))\b.*?\bbefore\b/i;

export function recordsOf(project: Project, rules: Constraint[], { onProgress }: AdmitOptions = {}) {
  return trackRecords(project, rules, { onProgress, mostBytes: MOST_TRANSCRIPT_BYTES });
}

/** Tells a rule's author which accepted work it fires on. Empty if the rule needs no change. */
export function hitsAgainst({ response }: Constraint, record: TrackRecord | undefined): string[] {
  return record?.objection && stops(response) ? [record.objection, ...hitsOf(record, HITS_SHOWN)] : [];
}

/** A warning asks nobody, so its title mustn't say that it does. */
function asWarning(proposal: Proposal): Proposal {
  return { ...proposal, response: "warn", statement: proposal.statement.replace(PROMISE_TO_ASK, "Warn before") };
}

/** Finds the project's rule that makes a proposal needless. A retired rule counts only if it checks exactly the same. */
export function existingRules(project: Project): (proposal: Proposal) => Constraint | undefined {
  const { constraints } = project.rules.own;
  const byLogic = new Map(constraints.map((rule) => [logicOf(rule), rule]));
  return (proposal) =>
    byLogic.get(logicOf(proposal)) ?? constraints.find((rule) => rule.state !== "retired" && covers(rule, proposal));
}

/**
 * Saves proposals as drafts, after replaying them on past work: one that fires on accepted work only warns, and those
 * that overlap become one. The results are in the same order. Open the project with all states.
 */
export async function admitAll(
  project: Project,
  candidates: Candidate[],
  options: AdmitOptions = {},
): Promise<{ draft?: TriedDraft; faults?: string[] }[]> {
  const existingFor = existingRules(project);
  const existing = candidates.map(({ proposal }) => existingFor(proposal));
  const fresh = candidates.filter((_, at) => !existing[at]);
  const rules = fresh.map(({ proposal }) => constraintOf(proposal, "proposal"));
  const records = await recordsOf(project, rules, options);
  const isLowered = rules.map((rule, at) => !fresh[at]?.keepsResponse && hitsAgainst(rule, records[at]).length > 0);
  const tried = fresh.map(({ proposal }, at): Proposal => (isLowered[at] ? asWarning(proposal) : proposal));
  const standing = await withoutOverlaps(tried);
  const unique = [...new Set(standing)];
  const saved = await inGroups(unique, (each) => (options.dryRun ? previewDraft : saveDraft)(project, each), 256);
  const results = new Map(
    fresh.map((candidate, at) => {
      const rule = standing[at] as Proposal;
      const { draft, faults } = saved[unique.indexOf(rule)] ?? {};
      // A merged rule was never replayed itself, so each instruction keeps the result of its own proposal.
      const own = tried.includes(rule) ? tried.indexOf(rule) : at;
      const backtest = records[own] && { ...records[own], id: draft?.id ?? "" };
      return [
        candidate,
        { draft: draft && { ...draft, backtest, ...(isLowered[own] && { lowered: true as const }) }, faults },
      ];
    }),
  );
  return candidates.map(
    (each, at) => results.get(each) ?? { draft: draftOf(project, existing[at] as Constraint, true) },
  );
}

export interface AddTextOptions {
  /** Refuse a rule that would stop accepted work, so that its author sees the hits. */
  refuseHits?: boolean;
}

/** Saves a rule file's text as it was written. Messages refer to the text as `name`. */
export async function admitText(
  project: Project,
  text: string,
  name: string,
  { refuseHits }: AddTextOptions,
): Promise<{ draft?: TriedDraft; faults: string[]; hits?: string[] }> {
  const [{ parseRule }, { faultsOf }] = await Promise.all([import("./rule-text.ts"), import("./testing/verify.ts")]);
  const { rule } = parseRule(text, name);
  const isSound = rule && (await faultsOf(rule)).length === 0;
  const existing = isSound ? existingRules(project)(rule) : undefined;
  if (existing) return { draft: draftOf(project, existing, true), faults: [] };
  const [record] = isSound ? await recordsOf(project, [rule]) : [];
  const hits = rule && refuseHits ? hitsAgainst(rule, record) : [];
  if (hits.length > 0) return { faults: hits.slice(0, 1), hits: hits.slice(1) };
  const { draft, faults = [] } = await saveDraftText(project, text, name);
  return { draft: draft && { ...draft, backtest: record && { ...record, id: draft.id } }, faults };
}
