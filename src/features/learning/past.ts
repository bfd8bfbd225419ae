import { statSync } from "node:fs";
import { basename } from "node:path";
import { BUILD } from "../../core/build.ts";
import { InputError } from "../../core/errors.ts";
import type { NewEvent } from "../../core/events/events.ts";
import { keyOf } from "../../core/events/observation.ts";
import { cached } from "../../core/memo.ts";
import type { Problem } from "../../core/rule/constraint.ts";
import { attempt } from "../../facts/disk.ts";
import type { Project } from "../../project/project.ts";
import { findTranscripts, readSteps } from "../../project/transcripts.ts";
import { learnFromCommits } from "./commits.ts";
import { LateComplaints, type LateFinding, LONGEST_GAP } from "./detect/late-complaints.ts";
import { tracesOf } from "./detect/trace.ts";
import { Watcher } from "./detect/watcher.ts";
import { analyse, keepFindings } from "./findings.ts";
import { digest, ObservationLog } from "./observation-log.ts";
import { ranked, saveAndDraft } from "./observations.ts";
import type { Learned, LearnOptions } from "./types.ts";

/** One file may hold any number of sessions, but only a few are interleaved. */
const MOST_WATCHED = 32;

type Tally = Pick<Learned, "steps" | "skipped" | "occurrences">;

async function learnFrom(project: Project, file: string, tally: Tally, lateComplaints: LateComplaints): Promise<void> {
  const watched = new Map<string, { session: string; root: string; watcher: Watcher }>();
  const close = async (most: number) => {
    for (const [name, { session, watcher }] of watched) {
      if (watched.size <= most) return;
      watched.delete(name);
      watcher.endTurn();
      tally.occurrences += (await keepFindings(project, session, watcher)).length;
    }
  };
  for await (const steps of readSteps(file, tally)) {
    tally.steps += steps.length;
    for (const step of steps) {
      const { session, agent, cwd } = step;
      // A transcript from another machine has the project where its session began.
      const begin = () => ({ session, root: project.rootOf(cwd) ?? cwd, watcher: new Watcher(analyse) });
      const { watcher, root } = cached(watched, `${session} ${agent}`, begin);
      for (const trace of tracesOf(step, root)) {
        watcher.see(trace);
        lateComplaints.see(step, trace);
      }
    }
    await close(MOST_WATCHED);
  }
  lateComplaints.endTranscript();
  await close(0);
}

/** Returns how many are new. A mistake that was already found in the commit's own session isn't counted again. */
async function keepLate(project: Project, late: LateFinding[]): Promise<number> {
  const known = new Set((await project.history.events({ kind: "occurrence" })).map(({ data }) => data.id));
  let count = 0;
  for (const { session, finding, faulted } of late)
    if (!faulted || !known.has(digest(`${faulted.call} ${keyOf(finding)}`)))
      count += (await keepFindings(project, session, { findings: [finding], answered: new Map(), recent: [] })).length;
  return count;
}

/** Reads git's recent commits, and the transcripts that are new or have changed. An occurrence that is read again counts once. */
export async function learn(project: Project, { paths, again, onProgress }: LearnOptions): Promise<Learned> {
  const { history } = project;
  const files = await findTranscripts(project, paths);
  const tally = { transcripts: files.length, unchanged: 0, bytes: 0, steps: 0, skipped: 0, occurrences: 0 };
  const problems: Problem[] = [];
  const stamps = new Map(
    (await history.events({ kind: "transcript" })).reverse().map(({ file, data }) => [file, data.stamp]),
  );
  const read: NewEvent[] = [];
  const lateComplaints = new LateComplaints(analyse);
  const unchanged: { file: string; time: number }[] = [];
  for (const [done, file] of files.entries()) {
    onProgress?.({ done, total: files.length, running: [basename(file)] });
    const stats = attempt(() => statSync(file));
    const stamp = `${stats?.size} ${stats?.mtimeMs} ${BUILD.version}`;
    if (!again && stats?.isFile() && stamps.get(file) === stamp) {
      tally.unchanged++;
      unchanged.push({ file, time: stats.mtimeMs });
      continue;
    }
    const { steps, skipped } = tally;
    try {
      await learnFrom(project, file, tally, lateComplaints);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      problems.push({ file, message: error.message.replace(file, "it") });
      continue;
    }
    tally.bytes += stats?.size ?? 0;
    if (tally.steps === steps && tally.skipped > skipped)
      problems.push({ file, message: "it has no step of an agent's session, in any format that is known." });
    else read.push(await history.eventOf({ kind: "transcript", file, data: { stamp } }));
  }
  // A new complaint may be about a commit in a transcript that was read before.
  const since = lateComplaints.since - LONGEST_GAP;
  for (const { file } of unchanged.filter(({ time }) => time >= since))
    for await (const steps of readSteps(file, { skipped: 0 }))
      for (const step of steps) for (const trace of tracesOf(step, step.cwd)) lateComplaints.see(step, trace);
  tally.occurrences += await keepLate(project, lateComplaints.findings());
  const fromGit = await learnFromCommits(project);
  const store = read.length > 0 ? await project.runtime.store() : undefined;
  store?.exclusively(() => read.map((event) => store.append(event)));
  const log = await ObservationLog.open(project);
  const drafts = await saveAndDraft(log, log.groups);
  const observations = ranked(await ObservationLog.open(project)).filter(({ r }) => r > 1);
  return {
    ...tally,
    ...fromGit,
    occurrences: tally.occurrences + fromGit.occurrences,
    observations,
    drafts,
    problems: [...problems, ...log.problems],
  };
}
