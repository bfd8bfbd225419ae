import { randomUUID } from "node:crypto";
import { InputError } from "../../core/errors.ts";
import type { Vote } from "../../core/events/observation.ts";
import { callingAgent } from "../../project/calling-agent.ts";
import { shortPath } from "../../project/problems.ts";
import type { Project } from "../../project/project.ts";
import type { Group } from "./detect/group.ts";
import { scrubbed } from "./detect/privacy.ts";
import { writeGroup } from "./files.ts";
import { keep } from "./findings.ts";
import { digest, ObservationLog } from "./observation-log.ts";
import type { Generated, Observation, Revised, Voted, VoteOptions } from "./types.ts";

const LONGEST_NOTE = 400;

/** The most frequent first. */
export function ranked(log: ObservationLog, groups = log.groups): Observation[] {
  return groups
    .map((group) => log.observationOf(group))
    .sort((a, b) => b.r - a.r || b.sources - a.sources || (a.id < b.id ? -1 : 1));
}

/**
 * Writes the files of those that have recurred, and drafts those that have become eligible. Each is drafted once, so
 * a draft that a person has deleted stays deleted. In a hook there is no time for a backtest.
 */
export async function saveAndDraft(
  log: ObservationLog,
  groups: Group[],
  { inHook = false, write = true } = {},
): Promise<Generated[]> {
  const { project } = log;
  const drafts: Generated[] = [];
  for (const group of groups.filter(({ files }) => !files.some(({ locked }) => locked))) {
    const { r, eligible, constraints, muted } = log.observationOf(group);
    if (write && (r > 1 || group.files.length > 0)) writeGroup(project, group);
    if (!eligible || muted || constraints.length > 0) continue;
    if (await project.history.append({ kind: "drafted", observation: group.id, key: "", data: {} }))
      drafts.push(await (await import("./generate.ts")).draftFor(log, group, { inHook }));
  }
  return drafts;
}

function writable(log: ObservationLog, group: Group): Group {
  const { file, locked } = group.files.find((each) => each.locked) ?? {};
  if (file) throw new InputError(`Nothing was changed. ${shortPath(log.project, file)}: ${locked}`);
  return group;
}

/** Writes and, if eligible, drafts the observation that holds an occurrence. Returns its new state. */
async function revised(project: Project, occurrence: string | undefined): Promise<Revised> {
  const current = async (): Promise<[ObservationLog, Group]> => {
    const log = await ObservationLog.open(project);
    const group = log.groups.find(({ occurrences }) => occurrences.some(({ id }) => id === occurrence));
    if (!group) throw new Error("the observation was removed meanwhile");
    return [log, group];
  };
  const [log, group] = await current();
  const [draft] = await saveAndDraft(log, [group]);
  const [later, settled] = await current();
  const observation = later.observationOf(settled);
  if (draft && !observation.constraints.some(({ id }) => id === draft.id))
    observation.constraints.push({ id: draft.id, state: draft.state });
  const problems = later.problems.filter(({ file }) => file === observation.file);
  return { ...observation, draft, problems: problems.length > 0 ? problems : undefined };
}

function callerOf({ runtime, person }: Project): string {
  const session = callingAgent(runtime.variables)?.session;
  return session ? `session ${session}` : `person ${person}`;
}

export async function record(project: Project, text: string, source?: string): Promise<Revised> {
  const place = { cwd: project.root, home: project.environment.home };
  if (text.length > LONGEST_NOTE)
    throw new InputError(`The text has ${text.length} characters. Say what went wrong in at most ${LONGEST_NOTE}.`);
  const subject = scrubbed(text, place, LONGEST_NOTE);
  if (!/[\p{L}\p{N}]/u.test(subject))
    throw new InputError('Say what went wrong, as in: observations record "Pushed without running lint"');
  const log = /^OBS-\S+$/i.test(subject) ? await ObservationLog.open(project) : undefined;
  const [known] = log?.find(subject).occurrences ?? [];
  const id = digest(randomUUID());
  await keep(project, {
    id,
    signal: known?.signal ?? "note",
    subject: known?.subject ?? subject,
    time: project.runtime.now(),
    source: scrubbed(source?.trim() || callerOf(project), place, 100),
  });
  return revised(project, id);
}

/** With no occurrence named, the vote goes to one that has none: this machine's first, so that teammates' votes add up. */
export async function vote(
  project: Project,
  query: string,
  verdict: Vote["verdict"],
  options: VoteOptions,
): Promise<Voted> {
  const log = await ObservationLog.open(project);
  const group = writable(log, log.find(query));
  const { occurrences } = log.observationOf(group);
  const open = occurrences
    .filter((each) => !each.verdict)
    .sort((a, b) => Number(log.own.has(b.id)) - Number(log.own.has(a.id)));
  const named = options.occurrences?.map((id) => {
    const found = occurrences.find((each) => each.id.toLowerCase() === id.toLowerCase());
    if (!found)
      throw new InputError(
        `${group.id} has no occurrence "${id}". To see them: constraints observations search ${group.id}`,
      );
    return found;
  });
  const chosen = [...new Set(named ?? (options.all ? open : open.slice(0, 1)))].filter(
    (each) => each.verdict !== verdict,
  );
  // A new vote must sort after the votes that it replaces, even if a teammate's clock was ahead.
  const time = group.votes.reduce((latest, each) => Math.max(latest, each.time + 1), project.runtime.now());
  const by = scrubbed(options.by ?? project.person, { cwd: "/", home: "/" }, 100) || "someone";
  for (const { id } of chosen)
    await project.history.append({ kind: "vote", data: { occurrence: id, verdict, by, time } });
  return { ...(await revised(project, group.occurrences[0]?.id)), changed: chosen.map(({ id }) => id) };
}

export async function mute(project: Project, query: string, muted: boolean): Promise<Revised> {
  const log = await ObservationLog.open(project);
  const group = writable(log, log.find(query));
  // Write its file now, so that its id stays the same after older occurrences expire.
  writeGroup(project, group);
  await project.history.append({ kind: "muted", data: { observation: group.id, muted } });
  return revised(project, group.occurrences[0]?.id);
}

/** The others' files stay as they are, since a teammate may be adding to them. */
export async function merge(project: Project, into: string, others: string[]): Promise<Revised> {
  const log = await ObservationLog.open(project);
  const group = writable(log, log.find(into));
  const merged = [...new Set(others.map((other) => writable(log, log.find(other))))].filter((each) => each !== group);
  if (merged.length === 0)
    throw new InputError(`That is ${group.id} itself. Name another observation to merge into it.`);
  const all = [group, ...merged];
  const whole = {
    ...group,
    occurrences: all.flatMap(({ occurrences }) => occurrences),
    votes: all.flatMap(({ votes }) => votes),
  };
  writeGroup(
    project,
    whole,
    merged.map(({ id }) => id),
  );
  return revised(project, group.occurrences[0]?.id);
}
