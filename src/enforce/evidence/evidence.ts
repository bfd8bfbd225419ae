import type { EventData, StartedRun, StoredEvent } from "../../core/events/events.ts";
import type { ExpectedRuns } from "../../core/evidence/expected-runs.ts";
import type { RunRecord } from "../../core/evidence/history.ts";
import { excerpt } from "../../core/secrets/redact.ts";
import type { LiveHistory } from "../../facts/live-history.ts";
import type { Outcome } from "../../hosts/host.ts";
import type { Project } from "../../project/project.ts";
import { sessionFacts } from "../../project/session-facts.ts";
import { sortChanges } from "./byproducts.ts";
import { withDigests } from "./prepared.ts";
import { commandDigest } from "./status-reports.ts";
import { recordTestRun } from "./test-runs.ts";

type Started = Pick<StoredEvent<"started">, "time" | "data"> & { id?: string };

/** How a call ended: the whole line's outcome, and the statuses that its shell reported, by the command's digest. */
export interface CallEnd {
  outcome: Outcome;
  statuses?: Map<string, number>;
}

/** A higher status means that a signal ended the command, which says nothing of what it checks. */
const LAST_OWN_STATUS = 128;

/** Takes the fingerprints that the runs start from. Even a run that won't count may leave by-products. */
export async function begin(
  project: Project,
  history: LiveHistory,
  { claims, ...rest }: ExpectedRuns,
): Promise<EventData["started"]> {
  const runs: StartedRun[] = [];
  for (const {
    pattern,
    run,
    root,
    dir,
    doubt,
    narrowed,
    proven,
    answerable,
    reported,
    quiet,
    tests,
    writes,
  } of claims) {
    runs.push({
      pattern,
      command: excerpt(run.source, 120),
      root,
      dir,
      doubt,
      narrowed: narrowed !== undefined,
      proven,
      answerable,
      reported: reported && { digest: await commandDigest(project, reported), answerable: reported.answerable },
      quiet,
      writes: await withDigests(writes),
      tests,
      snapshot: tests ? { changed: {} } : (await history.state(root)).snapshot,
    });
  }
  return { ...rest, runs };
}

/** What the shell reported of the command comes before what the line's status implies. */
function exitOf({ reported, proven, answerable }: StartedRun, { outcome, statuses }: CallEnd): RunRecord["exit"] {
  const status = reported && statuses?.get(reported.digest);
  if (status === 0) return "passed";
  if (status !== undefined && status <= LAST_OWN_STATUS && reported?.answerable) return "failed";
  if (!proven) return undefined;
  if (outcome === "ok" && status === undefined) return "passed";
  return outcome === "failed" && answerable ? "failed" : undefined;
}

function whyUnknown({ doubt }: StartedRun, outcome: Outcome): string {
  if (doubt) return doubt;
  if (outcome === "background") return "went on in the background, so its exit status is unknown";
  return outcome === "failed"
    ? "was in a command line that failed, so it may have failed too"
    : "ended with no exit status that proves success, which `constraints run -- COMMAND` would record";
}

async function recordOf(
  project: Project,
  history: LiveHistory,
  { data, time }: Started,
  run: StartedRun,
  end: CallEnd,
): Promise<RunRecord> {
  const { command, root, dir, writes } = run;
  // Any other command may have run beside a background run.
  const inBackground = end.outcome === "background";
  const disturbed = await sortChanges(project, history, run, { ...data, opaque: data.opaque || inBackground }, time);
  const exit = exitOf(run, end);
  if (!exit || run.narrowed)
    return { outcome: "unknown", exit, command, dir, why: whyUnknown(run, end.outcome), disturbed };
  // If unknown programs ran before and after the run, only file times show whether a file was changed and restored.
  const needsTimes = inBackground || (writes?.unknownBefore && writes.unknownAfter);
  const touched = needsTimes ? await history.touchedAfter(time, root) : [];
  return {
    outcome: exit,
    exit,
    command,
    dir,
    snapshot: (await history.state(root)).snapshot,
    disturbed,
    unseen: [...new Set([...(writes?.unseen ?? []), ...touched])],
  };
}

/** Records the outcome of the runs that a call started. If the host reports the end twice, it counts once. */
export async function conclude(
  project: Project,
  started: Started,
  end: CallEnd,
  session?: string,
): Promise<RunRecord[]> {
  const { history } = project;
  const sessionHistory = sessionFacts(project, session).history;
  // A background run is recorded as unknown when its call returns, and again when it has ended.
  const stage = end.outcome === "background" && !end.statuses ? " running" : "";
  const records: RunRecord[] = [];
  // The tests' runs come last, so that each record has the index of its run. A failure is stored as the newest.
  const followed = started.data.runs.filter(({ tests }) => tests).map((run) => ({ run, exit: exitOf(run, end) }));
  for (const { run, exit } of followed.sort((a, b) => Number(a.exit === "failed") - Number(b.exit === "failed")))
    await recordTestRun(project, session, {
      run,
      exit,
      line: end.outcome,
      key: started.id && `${started.id} ${run.pattern}`,
    });
  for (const run of started.data.runs.filter(({ tests }) => !tests)) {
    const data = await recordOf(project, sessionHistory, started, run, end);
    await history.append({
      kind: "run",
      session,
      pattern: run.pattern,
      key: started.id && `${started.id} ${run.root} ${run.dir}${stage}`,
      data,
    });
    records.push(data);
  }
  if (end.outcome !== "failed")
    for (const condition of started.data.did)
      await history.append({ kind: "did", session, condition, key: "", data: {} });
  return records;
}
