import MurmurHash3 from "imurmurhash";
import type { MutationKind } from "../timeline/kinds.ts";
import type { Timeline } from "../timeline/timeline.ts";
import { capacity } from "./capacity.ts";
import type { HistoryEdit, Kind, MutationSite, Random } from "./kind.ts";
import { ordering } from "./ordering.ts";
import { performer } from "./performer.ts";
import { consumption, stock } from "./quantities.ts";
import { StateSummary } from "./survey.ts";

const KINDS: Record<MutationKind, Kind> = { stock, ordering, performer, capacity, consumption };
/** A small history has only so many different mutants. */
const TRIES_FOR_EACH = 4;

export interface MutationOptions {
  kinds: readonly MutationKind[];
  seed: number;
  /** The most mutants of each kind. */
  count: number;
}

function seeded(seed: string): Random {
  let drawn = 0;
  return () => new MurmurHash3(`${seed} ${drawn++}`).result() / 2 ** 32;
}

/** Each site is mutated once before any is mutated again. */
function sample(sites: MutationSite[], count: number, random: Random): HistoryEdit[] {
  const order = sites.map((site) => ({ site, key: random() })).sort((a, b) => a.key - b.key);
  const mutants = new Map<string, HistoryEdit>();
  for (let tries = 0; tries < count * TRIES_FOR_EACH && mutants.size < count; tries++) {
    const mutant = order[tries % order.length]?.site(random);
    if (mutant) mutants.set(mutant.description, mutant);
  }
  return [...mutants.values()];
}

/** Plausible ways in which a history could have gone wrong. The same seed gives the same ones. */
export function mutationsOf(timeline: Timeline, { kinds, seed, count }: MutationOptions) {
  if (kinds.length === 0) return [];
  const survey = new StateSummary(timeline);
  return kinds.map((kind) => {
    const sites = KINDS[kind].sites(survey);
    const mutants = sample(sites, count, seeded(`${seed} ${kind}`));
    return { kind, needs: KINDS[kind].needs, mutants, untried: Math.max(0, sites.length - count) };
  });
}
