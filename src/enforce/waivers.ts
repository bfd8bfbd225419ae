import { type Analysis, type Effect, isFileEffect } from "../core/effect.ts";
import {
  commentWaivers,
  mentionsWaiver,
  trailersOf,
  type Waiver,
  waiverFault,
  waives,
} from "../core/exempt/waivers.ts";
import { excerpt } from "../core/secrets/redact.ts";
import type { Finding } from "../core/verdict/judge.ts";
import { shortPath } from "../project/problems.ts";
import type { Project } from "../project/project.ts";

const MOST_NOTES = 5;

/** Leaves out the findings that a trailer of the action's commit waives. */
export function notWaivedByTrailer(findings: Finding[], { effects }: Analysis): Finding[] {
  const trailers = findings.length > 0 ? effects.flatMap(trailersOf) : [];
  return findings.filter(({ constraint }) => !trailers.some((waiver) => waives(waiver, constraint)));
}

/** The waivers that an effect adds. For a file that breaks a rule, those that it already has too. */
function waiversOf(project: Project, effect: Effect, findings: Finding[]): Waiver[] {
  if (!isFileEffect(effect)) return trailersOf(effect);
  const { change, path } = effect;
  if (!change) return [];
  const written = change.kind === "replacements" ? change.replacements.map((each) => each.new).join("\n") : change.text;
  const isAtFault = findings.some((finding) => finding.violation && finding.path === path);
  if (!isAtFault && !mentionsWaiver(written)) return [];
  const old = commentWaivers(project.world.disk.text(path) ?? "");
  const added = commentWaivers(written);
  if (isAtFault) return change.kind === "replace" ? added : [...added, ...old];
  const oldIds = new Set(old.map(({ id }) => id));
  return added.filter(({ id }) => !oldIds.has(id));
}

/** Says which of an action's waivers waive nothing, and why. */
export async function waiverNotes(project: Project, { effects }: Analysis, findings: Finding[]): Promise<string[]> {
  const written = effects.flatMap((effect) =>
    waiversOf(project, effect, findings).map((waiver) => ({ effect, waiver })),
  );
  if (written.length === 0) return [];
  await project.rules.folders.loadAll();
  const { known } = project.rules;
  const notes = new Set<string>();
  for (const { effect, waiver } of written) {
    const fault = waiverFault(waiver, known);
    const place = isFileEffect(effect) ? excerpt(shortPath(project, effect.path)) : "the commit's message";
    if (fault) notes.add(`The waiver of "${excerpt(waiver.id, 80)}" in ${place} waives nothing: ${fault}`);
    if (notes.size === MOST_NOTES) break;
  }
  return [...notes];
}
