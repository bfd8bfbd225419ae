import type { Action, Caller } from "../core/action.ts";
import { writesAmong } from "../core/changes.ts";
import { type Claim, claimsOn, countingForms, whyHidden } from "../core/claims.ts";
import { type RunEffect, withWrappers } from "../core/effect.ts";
import type { EventData, StartedRun } from "../core/events.ts";
import type { RunRecord } from "../core/history.ts";
import { isInert } from "../core/inert.ts";
import { join } from "../core/paths.ts";
import { excerpt, redact } from "../core/redact.ts";
import { happensIn } from "../core/requirements.ts";
import { didKey, type LiveHistory } from "../facts/live-history.ts";
import type { Outcome } from "../hosts/host.ts";
import type { Requiring } from "./evaluate.ts";
import type { Workspace } from "./workspace.ts";

/** What an action may prove, once it has happened. */
export interface Prospects {
  /** `doubt` says why the run won't count, whatever its outcome. */
  claims: (Claim & { doubt?: string; forms: string })[];
  did: string[];
  /** Files that the line itself writes, which are work and not a run's by-products. */
  written: string[];
  /** Something else in the line may write too. */
  opaque: boolean;
}

export function prospectsOf(requiring: Requiring[], action: Action): Prospects | undefined {
  const analysis = requiring[0]?.context.analysis;
  if (!analysis) return undefined;
  const { effects, proven = [] } = analysis;
  const hiding = (run: RunEffect) =>
    action.kind === "shell" && action.background
      ? whyHidden({ ...run, hidden: "background" })
      : proven.includes(run)
        ? undefined
        : whyHidden(run);
  const claims = new Map<string, Prospects["claims"][number]>();
  for (const { require, context } of requiring) {
    for (const ran of require.ran ?? []) {
      // `constraints run` records its own result, which no pipe can hide.
      const own = claimsOn(ran, effects, context).filter(
        ({ run }) => !withWrappers(run.via).some(({ names }) => /^(constraints|ce)$/.test(names[0] ?? "")),
      );
      for (const claim of own) {
        const key = JSON.stringify([claim.pattern, claim.root, claim.dir]);
        const doubt = claim.narrowed ?? hiding(claim.run);
        if (!claims.has(key) || !doubt) claims.set(key, { ...claim, doubt, forms: countingForms(ran) });
      }
    }
  }
  const did = requiring.flatMap(
    ({ require, context }) => require.did?.filter((each) => happensIn(each, effects, context)).map(didKey) ?? [],
  );
  if (claims.size + did.length === 0) return undefined;
  const runs = [...claims.values()].map(({ run }) => run);
  const isClaimed = (run?: RunEffect) => withWrappers(run).some((each) => runs.includes(each));
  const isOutput = (via?: RunEffect) =>
    isClaimed(via) ||
    via?.names.includes("tee") ||
    runs.some((run) => via && withWrappers(run).includes(via) && via.inner.length === 1);
  const written = writesAmong(effects, "/")
    .filter(({ via }) => !isOutput(via))
    .map(({ path }) => redact(path));
  const opaque = effects.some((effect) => effect.kind === "run" && !isInert(effect) && !isClaimed(effect));
  return { claims: [...claims.values()], did: [...new Set(did)], written: written.slice(0, 500), opaque };
}

/** Most real runs are piped, so the agent is told as the run starts, not when its commit is refused. */
export function warningsOf({ claims }: Prospects): string[] {
  const warnings = claims.flatMap(({ doubt, pattern, forms }) =>
    doubt
      ? `This won't count as a run of \`${pattern}\`: it ${presently(doubt)}. When you need it to count, run ${forms}.`
      : [],
  );
  return [...new Set(warnings)];
}

function presently(doubt: string): string {
  return doubt
    .replace(/^was /, "is ")
    .replace(/^ran /, "runs ")
    .replace(/^had /, "has ")
    .replace("may have checked", "may check");
}

/** Takes the fingerprints that the runs start from. */
export async function begin(
  workspace: Workspace,
  history: LiveHistory,
  prospects: Prospects,
  { session }: Caller,
): Promise<EventData["started"]> {
  const runs: StartedRun[] = [];
  for (const { pattern, run, root, dir, doubt } of prospects.claims) {
    const command = excerpt(run.source, 120);
    if (doubt)
      await workspace.journal.append({
        kind: "run",
        session,
        rule: pattern,
        data: { outcome: "unknown", command, dir, why: doubt },
      });
    else runs.push({ pattern, command, root, dir, snapshot: (await history.state(root)).snapshot });
  }
  return { runs, did: prospects.did, written: prospects.written, opaque: prospects.opaque };
}

async function recordOf(
  workspace: Workspace,
  history: LiveHistory,
  started: EventData["started"],
  run: StartedRun,
  outcome: Outcome,
): Promise<RunRecord> {
  const { pattern, command, root, dir } = run;
  if (outcome === "background")
    return { outcome: "unknown", command, dir, why: "went on in the background, so its exit status is unknown" };
  if (outcome === "unknown") return { outcome, command, dir, why: "ended with no exit status that proves success" };
  const { snapshot, entries } = await history.state(root);
  const changed = await history.differences(run.snapshot, root);
  const untracked = new Set(entries.filter(({ states }) => states.includes("untracked")).map(({ path }) => path));
  const isWritten = (path: string) => started.written.includes(redact(join(history.topOf(root), path)));
  const made = started.opaque ? [] : changed.filter((path) => !Object.hasOwn(run.snapshot.changed, path));
  // What an earlier run made, this one may make again.
  const previous = await workspace.journal.events({ kind: "run", rule: pattern, limit: 30 });
  const inherited = previous.find(({ data }) => data.snapshot)?.data.snapshot?.byproducts ?? [];
  const byproducts = new Set([...made, ...inherited].filter((path) => untracked.has(path) && !isWritten(path)));
  const disturbed = changed.filter((path) => !byproducts.has(path));
  return {
    outcome: outcome === "ok" ? "passed" : "failed",
    command,
    dir,
    snapshot: { ...snapshot, byproducts: [...byproducts] },
    disturbed,
  };
}

/** Turns what was begun into evidence. `key` makes a call that is delivered twice count once. */
export async function conclude(
  workspace: Workspace,
  started: EventData["started"],
  outcome: Outcome,
  session?: string,
  key?: string,
): Promise<RunRecord[]> {
  const { journal } = workspace;
  const history = workspace.historyFor(session);
  const records: RunRecord[] = [];
  for (const run of started.runs) {
    const data = await recordOf(workspace, history, started, run, outcome);
    await journal.append({
      kind: "run",
      session,
      rule: run.pattern,
      key: key && `${key} ${run.root} ${run.dir}`,
      data,
    });
    records.push(data);
  }
  if (outcome !== "failed")
    for (const rule of started.did) await journal.append({ kind: "did", session, rule, key: "", data: {} });
  return records;
}
