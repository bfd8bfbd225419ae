import { readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import type { EventKind } from "../../core/events/events.ts";
import type { Problem } from "../../core/rule/constraint.ts";
import { attempt } from "../../facts/disk.ts";
import { digestOf } from "../../project/history.ts";
import type { Project } from "../../project/project.ts";
import { stampOf, stat } from "../../rules/load/stamp.ts";
import type { Observation } from "../learning/index.ts";
import { ObservationLog } from "../learning/observation-log.ts";
import { ranked } from "../learning/observations.ts";
import { observationsFolder } from "../learning/places.ts";
import { type ConstraintSummary, summaries } from "../lifecycle/rule-details.ts";
import { cachedFigure } from "./status/figures-cache.ts";

export interface Inbox {
  drafts: ConstraintSummary[];
  /** The most frequent observations that need a person's decision, each with its newest occurrences. */
  observations: Observation[];
  /** Drafts and observations, listed or not. */
  waiting: number;
  problems: Problem[];
}

const MOST_OBSERVATIONS = 100;
const MOST_OCCURRENCES = 20;
/** The events that a log is made from. */
const KINDS: EventKind[] = ["occurrence", "answered", "shared", "vote", "override", "muted", "drafted"];
/** Occurrences expire without an event. */
const FRESH_MS = 3_600_000;

/** It has recurred, no rule has come from it, and there is something left to decide. */
const waits = ({ r, constraints, eligible, occurrences }: Observation) =>
  r > 1 && constraints.length === 0 && (eligible || occurrences.some(({ verdict }) => !verdict));

/** The newest occurrences, taking those without a verdict first. */
function shortened(whole: Observation): Observation {
  const newest = whole.occurrences.toSorted((a, b) => b.time.localeCompare(a.time));
  const kept = new Set(newest.toSorted((a, b) => Number(!!a.verdict) - Number(!!b.verdict)).slice(0, MOST_OCCURRENCES));
  return { ...whole, occurrences: newest.filter((each) => kept.has(each)) };
}

/** The most frequent observations that a person has muted, or dismissed an occurrence of. */
export async function dismissedIn(project: Project): Promise<Observation[]> {
  return ranked(await ObservationLog.open(project))
    .filter(({ muted, occurrences }) => muted || occurrences.some(({ verdict }) => verdict === "dismissed"))
    .slice(0, MOST_OBSERVATIONS)
    .map((each) =>
      each.muted ? each : { ...each, occurrences: each.occurrences.filter(({ verdict }) => verdict === "dismissed") },
    )
    .map(shortened);
}

/**
 * Changes when any file in `.learnings/` does. A file written just now may change again unnoticed, so it always counts
 * as changed.
 */
function stampOfFiles(project: Project): string {
  const folder = observationsFolder(project);
  const files = [folder, dirname(folder)].flatMap((at) =>
    (attempt(() => readdirSync(at)) ?? []).map((name) => join(at, name)),
  );
  return files.map((file) => `${file} ${stampOf(stat(file)) ?? Math.random()}`).join("\n");
}

/** Grouping reads every occurrence, and an open page asks after each change, so it is done only when there is news. */
export async function inboxOf(project: Project): Promise<Inbox> {
  const read = async () => {
    const log = await ObservationLog.open(project);
    const open = ranked(log).filter((each) => !each.muted && waits(each));
    return {
      count: open.length,
      observations: open.slice(0, MOST_OBSERVATIONS).map(shortened),
      problems: log.problems,
    };
  };
  // Any change to a rule may change which mistakes are covered.
  const rules = project.rules.constraints.map((rule) => (rule.origin === "pack" ? rule.id : rule));
  const stamp = `${await digestOf(JSON.stringify([rules, project.settings.thresholds]))} ${stampOfFiles(project)}`;
  const { count, ...listed } = await cachedFigure(project, "inbox", read, { kinds: KINDS, stamp, freshMs: FRESH_MS });
  const drafts = summaries(project).filter(({ status }) => status === "draft");
  return { drafts, ...listed, waiting: drafts.length + count };
}
