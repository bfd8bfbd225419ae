import { randomUUID } from "node:crypto";
import { InputError } from "../../core/errors.ts";
import type { Vote } from "../../core/events/observation.ts";
import { agentAround } from "../../project/calling-agent.ts";
import type { Workspace } from "../../project/project.ts";
import { shortPath } from "../lifecycle/rule-details.ts";
import type { Group } from "./detect/group.ts";
import { scrubbed } from "./detect/privacy.ts";
import { writeGroup } from "./files.ts";
import { keep } from "./findings.ts";
import { Book, digest } from "./observation-log.ts";
import type { Generated, Observation, Revised, Voted, VoteOptions } from "./types.ts";

const LONGEST_NOTE = 400;

/** The most frequent first. */
export function ranked(book: Book, groups = book.groups): Observation[] {
  return groups
    .map((group) => book.observationOf(group))
    .sort((a, b) => b.r - a.r || b.sources - a.sources || (a.id < b.id ? -1 : 1));
}

/**
 * Writes the files of those that have recurred, and drafts those that have become eligible. Each is drafted once, so
 * a draft that a person has deleted stays deleted. In a hook there is no time for a backtest.
 */
export async function settle(book: Book, groups: Group[], { inHook = false, write = true } = {}): Promise<Generated[]> {
  const { workspace } = book;
  const drafts: Generated[] = [];
  for (const group of groups.filter(({ files }) => !files.some(({ locked }) => locked))) {
    const { r, eligible, constraints } = book.observationOf(group);
    if (write && (r > 1 || group.files.length > 0)) writeGroup(workspace, group);
    if (!eligible || constraints.length > 0) continue;
    if (await workspace.journal.append({ kind: "drafted", observation: group.id, key: "", data: {} }))
      drafts.push(await (await import("./generate.ts")).draftFor(book, group, { inHook }));
  }
  return drafts;
}

function writable(book: Book, group: Group): Group {
  const { file, locked } = group.files.find((each) => each.locked) ?? {};
  if (file) throw new InputError(`Nothing was changed. ${shortPath(book.workspace, file)}: ${locked}`);
  return group;
}

/** Settles the observation that holds an occurrence, and reports it as it then is. */
async function revised(workspace: Workspace, occurrence: string | undefined): Promise<Revised> {
  const current = async (): Promise<[Book, Group]> => {
    const book = await Book.open(workspace);
    const group = book.groups.find(({ occurrences }) => occurrences.some(({ id }) => id === occurrence));
    if (!group) throw new Error("the observation was removed meanwhile");
    return [book, group];
  };
  const [book, group] = await current();
  const [draft] = await settle(book, [group]);
  const [later, settled] = await current();
  const observation = later.observationOf(settled);
  if (draft) observation.constraints.push({ id: draft.id, state: draft.state });
  const problems = later.problems.filter(({ file }) => file === observation.file);
  return { ...observation, draft, problems: problems.length > 0 ? problems : undefined };
}

function callerOf({ runtime, person }: Workspace): string {
  const session = agentAround(runtime.variables)?.session;
  return session ? `session ${session}` : `person ${person}`;
}

export async function record(workspace: Workspace, text: string, source?: string): Promise<Revised> {
  const place = { cwd: workspace.project.root, home: workspace.environment.home };
  if (text.length > LONGEST_NOTE)
    throw new InputError(`The text has ${text.length} characters. Say what went wrong in at most ${LONGEST_NOTE}.`);
  const subject = scrubbed(text, place, LONGEST_NOTE);
  if (!/[\p{L}\p{N}]/u.test(subject))
    throw new InputError('Say what went wrong, as in: observations record "Pushed without running lint"');
  const book = /^OBS-\S+$/i.test(subject) ? await Book.open(workspace) : undefined;
  const [known] = book?.find(subject).occurrences ?? [];
  const id = digest(randomUUID());
  await keep(workspace, {
    id,
    signal: known?.signal ?? "note",
    subject: known?.subject ?? subject,
    time: workspace.runtime.now(),
    source: scrubbed(source?.trim() || callerOf(workspace), place, 100),
  });
  return revised(workspace, id);
}

/** With no occurrence named, the vote goes to one that has none: this machine's first, so that teammates' votes add up. */
export async function vote(
  workspace: Workspace,
  query: string,
  verdict: Vote["verdict"],
  options: VoteOptions,
): Promise<Voted> {
  const book = await Book.open(workspace);
  const group = writable(book, book.find(query));
  const { occurrences } = book.observationOf(group);
  const open = occurrences
    .filter((each) => !each.verdict)
    .sort((a, b) => Number(book.own.has(b.id)) - Number(book.own.has(a.id)));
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
  // A change of mind must be later than what it changes, whatever a teammate's clock said.
  const time = group.votes.reduce((latest, each) => Math.max(latest, each.time + 1), workspace.runtime.now());
  const by = scrubbed(options.by ?? workspace.person, { cwd: "/", home: "/" }, 100) || "someone";
  for (const { id } of chosen)
    await workspace.journal.append({ kind: "vote", data: { occurrence: id, verdict, by, time } });
  return { ...(await revised(workspace, group.occurrences[0]?.id)), changed: chosen.map(({ id }) => id) };
}

/** The others' files stay as they are, since a teammate may be adding to them. */
export async function merge(workspace: Workspace, into: string, others: string[]): Promise<Revised> {
  const book = await Book.open(workspace);
  const group = writable(book, book.find(into));
  const merged = [...new Set(others.map((other) => writable(book, book.find(other))))].filter((each) => each !== group);
  if (merged.length === 0)
    throw new InputError(`That is ${group.id} itself. Name another observation to merge into it.`);
  const all = [group, ...merged];
  const whole = {
    ...group,
    occurrences: all.flatMap(({ occurrences }) => occurrences),
    votes: all.flatMap(({ votes }) => votes),
  };
  writeGroup(
    workspace,
    whole,
    merged.map(({ id }) => id),
  );
  return revised(workspace, group.occurrences[0]?.id);
}
