import type { Caller } from "../../core/action.ts";
import type { ExpectedRuns } from "../../core/evidence/expected-runs.ts";
import type { Outcome } from "../../hosts/host.ts";
import { hostOf } from "../../hosts/index.ts";
import type { Project } from "../../project/project.ts";
import { conclude } from "./evidence.ts";
import { StatusReports } from "./status-reports.ts";

/** Asks the agent's shell for the status of a call's required commands. False if it can't be asked. */
export function requestStatuses(project: Project, caller: Caller, call: string, { claims }: ExpectedRuns): boolean {
  const programs = claims.flatMap(({ reported }) => reported?.argv[0] ?? []);
  // Without the host's id, two calls of one command would share a report.
  return caller.callId !== undefined && new StatusReports(project, caller).request(call, programs);
}

/** Records what a call has proved. Returns a note for the agent if a run that was expected to count doesn't. */
export async function concludeCall(
  project: Project,
  caller: Caller,
  call: string,
  outcome: Outcome,
): Promise<string | undefined> {
  const { session, guest } = caller;
  // A guest's prompt meets no requirement.
  const started = !guest && (await project.history.last({ kind: "started", session, call }));
  if (!started) return undefined;
  if (!started.data.requested) {
    await conclude(project, started, { outcome }, session);
    const run = started.data.runs.find(({ narrowed, quiet }) => !narrowed && !quiet);
    return run && outcome === "unknown" && hostOf(caller).hidesSuccess
      ? `That didn't count as a run of \`${run.pattern}\`, because its exit status isn't reported. When you need it to count, put \`constraints run --\` before it.`
      : undefined;
  }
  const reports = new StatusReports(project, caller);
  if (outcome === "background") {
    reports.keepInBackground(call);
    return void (await conclude(project, started, { outcome }, session));
  }
  const records = await conclude(project, started, { outcome, statuses: await reports.read(call) }, session);
  reports.forget(call);
  const lost = started.data.runs.find(
    (run, index) => run.reported && run.doubt && !run.narrowed && !run.quiet && records[index]?.outcome === "unknown",
  );
  return lost && outcome === "ok"
    ? `That didn't count as a run of \`${lost.pattern}\`, because its own exit status is unknown. When you need it to count, run it by itself.`
    : undefined;
}

/** Records the background runs that have ended since the last hook call. */
export async function concludeBackgroundCalls(project: Project, caller: Caller): Promise<void> {
  const { session } = caller;
  const reports = new StatusReports(project, caller);
  for (const call of reports.nextCall()) {
    const started = await project.history.last({ kind: "started", session, call });
    if (started) {
      const statuses = await reports.read(call);
      const ends = started.data.runs.flatMap(({ reported }) => (reported ? [statuses.get(reported.digest)] : []));
      // After a failure, the rest of the line may never run.
      if (ends.includes(undefined) && !ends.some(Boolean)) continue;
      await conclude(project, started, { outcome: "background", statuses }, session);
    }
    reports.forget(call);
  }
}
