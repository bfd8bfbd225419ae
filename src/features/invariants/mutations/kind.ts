import type { Edit } from "../timeline/edit.ts";
import type { StateSummary } from "./survey.ts";

export interface HistoryEdit {
  /** What was done, in the history's own names. */
  description: string;
  edits: Edit[];
}

/** Gives numbers from 0 up to 1. */
export type Random = () => number;

/** A place that can be mutated. Each call may mutate it differently. */
export type MutationSite = (random: Random) => HistoryEdit;

export interface Kind {
  /** What a history must have for it, as the end of "It needs …". */
  needs: string;
  sites(survey: StateSummary): MutationSite[];
}

export const FOREVER = Number.POSITIVE_INFINITY;

export function pick<Item>(items: readonly Item[], random: Random): Item {
  return items[Math.floor(random() * items.length)] as Item;
}

/** The first list that isn't empty. */
export function preferred<Item>(...lists: Item[][]): Item[] {
  return lists.find((list) => list.length > 0) ?? [];
}

/** Rounds away floating-point noise, which an exact check would mistake for a mutation. */
export function tidy(value: number): number {
  return Number.isInteger(value) ? value : Number(value.toPrecision(14));
}

/** Some part of a positive amount, more than none: whole, if the amount is. */
export function partOf(amount: number, random: Random): number {
  const part = amount * (0.25 + Math.floor(random() * 3) / 4);
  return Number.isInteger(amount) ? Math.ceil(part) : tidy(part);
}
