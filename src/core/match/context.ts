import type { Checks } from "../checks.ts";
import type { Analysis, Effect } from "../effect.ts";
import type { SessionHistory } from "../evidence/history.ts";
import type { Facts } from "../facts.ts";
import type { Bases } from "./glob.ts";
import type { Search } from "./regex.ts";

/** The part of the disk that a set of rules speaks of. */
export interface Area {
  /** The folder that relative globs start from for this path; undefined when the path is outside. */
  rootOf(path: string): string | undefined;
  covers(effect: Effect): boolean;
  /** A large folder is searched only near its top, unless a glob names a place inside it. */
  shallow?: boolean;
}

/** All that judging an action needs beside the constraint. */
export interface MatchContext {
  analysis: Analysis;
  facts: Facts;
  checks: Checks;
  history: SessionHistory;
  /** The commands that any rule in force requires. They check files, so they are taken not to change them. */
  required: readonly string[];
  area: Area;
  search: Search;
  agent?: string;
  worker?: string;
}

export function basesOf(path: string, { area, facts }: MatchContext): Bases {
  return { root: area.rootOf(path), home: facts.home, ignoresCase: facts.ignoresCase };
}
