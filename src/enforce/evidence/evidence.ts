import type { EventData, StartedRun, StoredEvent } from "../../core/events/events.ts";
import type { ExpectedRuns } from "../../core/evidence/expected-runs.ts";
import type { RunRecord } from "../../core/evidence/history.ts";
import { excerpt } from "../../core/secrets/redact.ts";
import type { LiveHistory } from "../../facts/live-history.ts";
import type { Outcome } from "../../hosts/host.ts";
import type { Project } from "../../project/project.ts";
import { sessionFacts } from "../../project/session-facts.ts";
import { sortChanges } from "./byproducts.ts";

type Started = Pick<StoredEvent<"started">, "time" | "data"> & { id?: string };

/** Takes the fingerprints that the runs start from. Even a run that won't count may leave by-products. */
export async function begin(history: LiveHistory, { claims, ...rest }: ExpectedRuns): Promise<EventData["started"]> {
  const runs: StartedRun[] = [];
  for (const { pattern, run, root, dir, doubt, answerable, writes } of claims) {
    runs.push({
      pattern,
      command: excerpt(run.source, 120),
      root,
      dir,
      doubt,
      answerable,
      writes,
      snapshot: (await history.state(root)).snapshot,
    });
  }
  return { ...rest, runs };
}

function doubtAbout({ doubt, answerable }: StartedRun, outcome: Outcome): string | undefined {
  if (doubt) return doubt;
  if (outcome === "background") return "went on in the background, so its exit status is unknown";
  if (outcome === "unknown") return "ended with no exit status that proves success";
  return outcome === "failed" && !answerable
    ? "was in a command line that failed, so it may have failed too"
    : undefined;
}

/** If unknown programs ran before and after the run, only file times show whether a file was changed and restored. */
async function unseenBy({ writes, root }: StartedRun, history: LiveHistory, since: number): Promise<string[]> {
  return writes?.unknownBefore && writes.unknownAfter
    ? [...new Set([...writes.unseen, ...(await history.touchedAfter(since, root))])]
    : (writes?.unseen ?? []);
}

async function recordOf(
  project: Project,
  history: LiveHistory,
  started: Started,
  run: StartedRun,
  outcome: Outcome,
): Promise<RunRecord> {
  const { command, root, dir } = run;
  const disturbed = await sortChanges(project, history, run, started.data, started.time);
  const why = doubtAbout(run, outcome);
  if (why) return { outcome: "unknown", command, dir, why, disturbed };
  return {
    outcome: outcome === "ok" ? "passed" : "failed",
    command,
    dir,
    snapshot: (await history.state(root)).snapshot,
    disturbed,
    unseen: await unseenBy(run, history, started.time),
  };
}

/** Records the outcome of the runs that a call started. If the host reports the end twice, it counts once. */
export async function conclude(
  project: Project,
  started: Started,
  outcome: Outcome,
  session?: string,
): Promise<RunRecord[]> {
  const { history } = project;
  const sessionHistory = sessionFacts(project, session).history;
  const records: RunRecord[] = [];
  for (const run of started.data.runs) {
    const data = await recordOf(project, sessionHistory, started, run, outcome);
    await history.append({
      kind: "run",
      session,
      pattern: run.pattern,
      key: started.id && `${started.id} ${run.root} ${run.dir}`,
      data,
    });
    records.push(data);
  }
  if (outcome !== "failed")
    for (const condition of started.data.did)
      await history.append({ kind: "did", session, condition, key: "", data: {} });
  return records;
}
