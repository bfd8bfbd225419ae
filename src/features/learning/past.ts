import { statSync } from "node:fs";
import { basename } from "node:path";
import { BUILD } from "../../core/build.ts";
import { InputError } from "../../core/errors.ts";
import type { NewEvent } from "../../core/events/events.ts";
import { cached } from "../../core/memo.ts";
import type { Problem } from "../../core/rule/constraint.ts";
import { attempt } from "../../facts/disk.ts";
import type { Project } from "../../project/project.ts";
import { findTranscripts, readSteps } from "../../project/transcripts.ts";
import { tracesOf } from "./detect/trace.ts";
import { Watcher } from "./detect/watcher.ts";
import { analyse, keepFindings } from "./findings.ts";
import { ObservationLog } from "./observation-log.ts";
import { ranked, settle } from "./observations.ts";
import type { Learned, LearnOptions } from "./types.ts";

/** One file may hold any number of sessions, but only a few are interleaved. */
const MOST_WATCHED = 32;

type Tally = Pick<Learned, "steps" | "skipped" | "occurrences">;

async function learnFrom(project: Project, file: string, tally: Tally): Promise<void> {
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
      for (const trace of tracesOf(step, root)) watcher.see(trace);
    }
    await close(MOST_WATCHED);
  }
  await close(0);
}

/** Reads the transcripts that are new or have changed. An occurrence that is read again counts once. */
export async function learn(project: Project, { paths, again, onProgress }: LearnOptions): Promise<Learned> {
  const { history } = project;
  const files = await findTranscripts(project, paths);
  const tally = { transcripts: files.length, unchanged: 0, bytes: 0, steps: 0, skipped: 0, occurrences: 0 };
  const problems: Problem[] = [];
  const stamps = new Map(
    (await history.events({ kind: "transcript" })).reverse().map(({ file, data }) => [file, data.stamp]),
  );
  const read: NewEvent[] = [];
  for (const [done, file] of files.entries()) {
    onProgress?.({ done, total: files.length, running: [basename(file)] });
    const stats = attempt(() => statSync(file));
    const stamp = `${stats?.size} ${stats?.mtimeMs} ${BUILD.version}`;
    if (!again && stats?.isFile() && stamps.get(file) === stamp) {
      tally.unchanged++;
      continue;
    }
    const { steps, skipped } = tally;
    try {
      await learnFrom(project, file, tally);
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
  const store = read.length > 0 ? await project.runtime.store() : undefined;
  store?.exclusively(() => read.map((event) => store.append(event)));
  const log = await ObservationLog.open(project);
  const drafts = await settle(log, log.groups);
  const observations = ranked(await ObservationLog.open(project)).filter(({ r }) => r > 1);
  return { ...tally, observations, drafts, problems: [...problems, ...log.problems] };
}
