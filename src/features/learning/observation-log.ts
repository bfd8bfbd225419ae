import { createHash } from "node:crypto";
import { InputError } from "../../core/errors.ts";
import {
  keyOf,
  type ObservationRecord,
  type Occurrence,
  shortfalls,
  type Vote,
} from "../../core/events/observation.ts";
import { cached } from "../../core/memo.ts";
import { nearest } from "../../core/nearest.ts";
import type { Constraint, Problem } from "../../core/rule/constraint.ts";
import { shortPath } from "../../project/problems.ts";
import type { Project } from "../../project/project.ts";
import { isRearranged } from "./detect/address.ts";
import { type Group, groupsOf, latestVotes } from "./detect/group.ts";
import { wordsOf } from "./detect/words.ts";
import { readRecords } from "./files.ts";
import { originOf } from "./places.ts";
import type { Observation } from "./types.ts";

export const digest = (text: string): string => createHash("sha256").update(text).digest("hex").slice(0, 16);

/** This machine's occurrences, oldest first, without the 404s of addresses that answer at least as often. */
export async function storedRecords({ history }: Project): Promise<ObservationRecord[]> {
  const events = (await history.events({ kind: "occurrence" })).sort((a, b) => a.seq - b.seq);
  const [failures, answered] = [await history.tally({ kind: "occurrence" }), await history.tally({ kind: "answered" })];
  const fixes = new Map<string, Promise<string | undefined>>();
  const rightWay = async (address: string) => {
    const rearranged = [...answered.keys()].find((each) => isRearranged(each, address));
    return rearranged && (await history.last({ kind: "answered", address: rearranged }))?.data.command;
  };
  const records: ObservationRecord[] = [];
  for (const { data, time } of events) {
    if (data.signal === "address") {
      if ((answered.get(data.subject)?.count ?? 0) >= (failures.get(keyOf(data))?.count ?? 0)) continue;
      data.fix = (await cached(fixes, data.subject, rightWay)) ?? data.fix;
    }
    records.push({ names: [], links: [], occurrences: [data], votes: [], noted: time });
  }
  return records;
}

/** Those whose pattern has the words come before those that have them only in their evidence. */
function closest(groups: Group[], query: string): Group[] {
  const words = wordsOf(query);
  const titled = groups.filter(({ pattern }) => words.every((word) => wordsOf(pattern).includes(word)));
  return titled.length > 0 ? titled : groups;
}

/** A project's observations as they are now, from its files, this machine's history and teammates. */
export class ObservationLog {
  readonly project: Project;
  readonly groups: Group[];
  readonly problems: Problem[];
  /** The ids of the occurrences that were seen on this machine. */
  readonly own: Set<string>;
  /** Teammates' occurrences, which have no text. */
  private readonly shared = new Map<Group, Occurrence[]>();
  private readonly rules = new Map<string | undefined, Constraint[]>();
  private readonly covering = new Map<Group, Constraint[]>();
  private readonly muted = new Set<Group>();

  private constructor(project: Project, stored: ObservationRecord[]) {
    const { files, entries, problems } = readRecords(project);
    this.project = project;
    this.groups = groupsOf([...files, ...stored, ...entries]);
    this.problems = problems.map((problem) => ({ ...problem, file: shortPath(project, problem.file) }));
    this.own = new Set(stored.flatMap(({ occurrences }) => occurrences.map(({ id }) => id)));
    for (const rule of project.rules.own.constraints) cached(this.rules, originOf(rule), () => []).push(rule);
  }

  /**
   * The project must be open with rules in all states. Finding the rules that cover a mistake tries every rule, so
   * `cover` can limit that to the observations that are about to be drafted, or leave it out.
   */
  static async open(project: Project, cover: "all" | "undrafted" | "none" = "all"): Promise<ObservationLog> {
    const log = new ObservationLog(project, await storedRecords(project));
    await log.addVotes(await log.addTeammates());
    await log.addMutes();
    if (cover !== "none") await log.addCovering(cover === "undrafted");
    return log;
  }

  rulesOf({ names }: Group): Constraint[] {
    return names.flatMap((name) => this.rules.get(name) ?? []);
  }

  observationOf(group: Group): Observation {
    const { id, pattern, files } = group;
    const votes = latestVotes(group.votes);
    const occurrences = [...group.occurrences, ...(this.shared.get(group) ?? [])].map((each) => ({
      ...each,
      time: new Date(each.time).toISOString(),
      verdict: votes.get(each.id)?.verdict,
    }));
    const counts = {
      r: occurrences.length,
      c: occurrences.filter(({ verdict }) => verdict === "confirmed").length,
      d: [...votes.values()].filter(({ verdict }) => verdict === "dismissed").length,
      sources: new Set(occurrences.map(({ source }) => source)).size,
    };
    const missing = shortfalls(counts, this.project.settings.thresholds);
    const file = files[0]?.file && shortPath(this.project, files[0].file);
    const constraints = (this.covering.get(group) ?? this.rulesOf(group)).map((rule) => ({
      id: rule.id,
      state: rule.state,
    }));
    const muted = this.muted.has(group) || undefined;
    return { id, pattern, ...counts, eligible: missing.length === 0, missing, constraints, muted, file, occurrences };
  }

  named(name: string): Group | undefined {
    return this.groups.find(({ names }) => names.includes(name.trim().toUpperCase()));
  }

  /** Those whose name, pattern or evidence has each of the words. */
  search(query: string): Group[] {
    const [words, typed] = [wordsOf(query), query.trim().toLowerCase()];
    return this.groups.filter(({ names, pattern, occurrences }) => {
      const evidence = occurrences.flatMap(({ subject, action, error, said, fix }) => [
        subject,
        action,
        error,
        said,
        fix,
      ]);
      const text = [...new Set([...names, pattern, ...evidence])].join("\n").toLowerCase();
      return text.includes(typed) || (words.length > 0 && words.every((word) => text.includes(word)));
    });
  }

  /** By its id, or by words that fit just one. */
  find(query: string): Group {
    if (!query.trim()) throw new InputError("Name an observation. To see them: constraints observations list");
    const isId = /^(OBS|ERR|LRN)-\S*$/i.test(query.trim());
    const exact =
      this.named(query) ?? this.groups.find(({ pattern }) => pattern.toLowerCase() === query.trim().toLowerCase());
    const found = exact ? [exact] : isId ? [] : closest(this.search(query), query);
    if (found[0] && found.length === 1) return found[0];
    const some = found.slice(0, 5).map(({ id, pattern }) => `\n  ${id}: ${pattern}`);
    if (found.length > 1)
      throw new InputError(`"${query}" fits ${found.length} observations. Name one by its id:${some.join("")}`);
    const near = isId
      ? nearest(
          query.toUpperCase(),
          this.groups.map(({ id }) => id),
          3,
        )
      : [];
    const hint = near.length > 0 ? ` The nearest ids are: ${near.join(", ")}.` : "";
    throw new InputError(
      `Unknown observation "${query}".${hint} To search, run: constraints observations search WORDS`,
    );
  }

  /** A rule covers a mistake if it would stop it, or if drafting found that it checks the same. */
  private async addCovering(onlyUndrafted: boolean): Promise<void> {
    const { project } = this;
    const drafted = await project.history.events({ kind: "drafted" });
    const found = drafted.filter(({ data }) => data.existing);
    const awaitsDraft = (group: Group) =>
      this.observationOf(group).eligible && !drafted.some(({ observation }) => observation === group.id);
    for (const group of this.groups) {
      if (group.occurrences.length < 2 || this.rulesOf(group).length > 0) continue;
      if (onlyUndrafted && !awaitsDraft(group)) continue;
      const stopping = await (await import("./covering.ts")).rulesCovering(project, group.occurrences);
      const same = found
        .filter(({ observation = "" }) => group.names.includes(observation))
        .flatMap(({ data }) => project.rules.own.constraints.filter(({ id }) => id === data.existing));
      this.covering.set(group, stopping.length > 0 ? stopping : same);
    }
  }

  /** Returns the group of each occurrence. */
  private async addTeammates(): Promise<Map<string, Group>> {
    const holders = new Map(this.groups.flatMap((group) => group.occurrences.map(({ id }) => [id, group])));
    const events = await this.project.history.events({ kind: "shared" });
    const known =
      events.length === 0 ? [] : this.groups.flatMap((group) => group.occurrences.map((each) => ({ group, each })));
    const byKey = new Map(
      [...new Map(known.map((one) => [keyOf(one.each), one]))].map(([key, one]) => [digest(key), one]),
    );
    const sources = new Map(
      [...new Set(known.map(({ each }) => each.source))].map((source) => [digest(source), source]),
    );
    for (const {
      data: { id, key, time, source },
    } of events) {
      const { group, each } = byKey.get(key) ?? {};
      if (!group || !each || holders.has(id)) continue;
      holders.set(id, group);
      const occurrence = {
        id,
        time,
        signal: each.signal,
        subject: each.subject,
        source: sources.get(source) ?? `teammate ${source}`,
      };
      cached(this.shared, group, () => []).push(occurrence);
    }
    return holders;
  }

  /** The latest decision counts, under any name that the observation has had. */
  private async addMutes(): Promise<void> {
    const events = await this.project.history.events({ kind: "muted" });
    for (const { data } of events.sort((a, b) => a.seq - b.seq)) {
      const group = this.named(data.observation);
      if (group) this.muted[data.muted ? "add" : "delete"](group);
    }
  }

  /** Each override of a learned rule is a dismissal too. */
  private async addVotes(holders: Map<string, Group>): Promise<void> {
    const { history } = this.project;
    for (const { data } of await history.events({ kind: "vote" })) holders.get(data.occurrence)?.votes.push(data);
    for (const group of this.groups)
      for (const rule of this.rulesOf(group)) {
        const overrides = await history.events({ kind: "override", rule: rule.id });
        const dismissal = ({ id, time, data }: (typeof overrides)[number]): Vote => ({
          occurrence: `override-${digest(id)}`,
          verdict: "dismissed",
          by: data.by || "someone",
          time,
        });
        group.votes.push(...overrides.map(dismissal));
      }
  }
}
