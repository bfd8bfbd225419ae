import type { Effect } from "./effect.ts";
import type { Facts } from "./facts.ts";
import type { Bases } from "./glob.ts";
import type { Search } from "./regex.ts";

/** The part of the disk that a set of rules speaks of. */
export interface Territory {
  /** The folder that relative globs start from for this path; undefined when the path is outside. */
  rootOf(path: string): string | undefined;
  covers(effect: Effect): boolean;
}

/** All that matching needs beside the constraint and the effects. */
export interface Context {
  facts: Facts;
  territory: Territory;
  search: Search;
  agent?: string;
}

export function basesOf(path: string, { territory, facts }: Context): Bases {
  return { root: territory.rootOf(path), home: facts.home };
}
