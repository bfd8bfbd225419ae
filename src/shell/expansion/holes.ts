import type { TextSearch } from "../../core/match/text-search.ts";
import { basename, join } from "../../core/paths.ts";

/** A file that a word stands for. */
export interface WordTarget {
  path: string;
  /** The word stands for any of the files under the path, as `{}` does in `find`. */
  found?: boolean;
  only?: string[];
  /** The search certainly leaves this file out, for a reason other than its name. */
  skips?: (file: string) => boolean;
  /** The word stands for the files in which this search has a hit. */
  listedBy?: TextSearch;
  /** The search looks inside `.git` too, unless `only` or `skips` rules that out. */
  entersGit?: boolean;
  /** The word is a glob with too many matches to list. */
  isGlob?: boolean;
  /** The end of the path is unknown, and spelled as it was typed. */
  partial?: boolean;
}

/** The name under which `skips` is asked about the content of a folder that isn't listed. */
export const ANY_FILE = "\0";

interface Hole {
  source: string;
  targets?: WordTarget[];
  values?: () => string[];
  /** It is a PowerShell object, such as a script block, whose details are kept elsewhere. */
  isObject?: boolean;
}

// Unicode noncharacters: no text holds them, and the shell's parser takes them for letters.
const [OPEN, CLOSE] = ["\ufdd0", "\ufdd1"];
const HOLE = /\ufdd0(\d+)\ufdd1/g;

/** Stands in for text that is set aside while the text around it is cut up. */
export const KEPT = "\ufdd2";

export function isKnown(text: string): boolean {
  return !text.includes(OPEN);
}

export function knownPrefix(text: string): string {
  return isKnown(text) ? text : text.slice(0, text.indexOf(OPEN));
}

export function withoutForgedHoles(text: string): string {
  return text.replace(/[\ufdd0-\ufdd2]/g, "\ufffd");
}

/**
 * A value that isn't known until the command runs is a marker inside an ordinary string. So it survives being
 * joined, split, assigned, piped and parsed again by an inner shell.
 */
export class Holes {
  private readonly all: Hole[] = [];

  /** `values` are what it stands for, where they are known but too many to follow one by one. */
  make(source: string, targets?: WordTarget[], values?: Hole["values"]): string {
    return `${OPEN}${this.all.push({ source: this.show(source), targets, values }) - 1}${CLOSE}`;
  }

  markAsObject(hole: string): void {
    const found = this.all[Number(hole.slice(OPEN.length, -CLOSE.length))];
    if (found) found.isObject = true;
  }

  /** The text with one mark for all the holes of which nothing is known, so that those compare as equal. */
  comparable(text: string): string {
    return text.replace(HOLE, (hole, index) => {
      const { targets, values, isObject } = this.all[index] ?? {};
      return targets || values || isObject ? hole : OPEN;
    });
  }

  /** Lists the words that the text stands for, if it has one hole and that hole's values are known. */
  values(text: string): Hole["values"] {
    const [before, index, after, more] = isKnown(text) ? [] : text.split(HOLE);
    const values = index === undefined || more !== undefined ? undefined : this.all[Number(index)]?.values;
    return values && (() => values().map((value) => before + value + after));
  }

  /** The text with each hole as it was typed. */
  show(text: string): string {
    return isKnown(text) ? text : text.replace(HOLE, (_, index) => this.all[index]?.source ?? "");
  }

  /** Each hole in the text, as it was typed. */
  sources(text: string): string[] {
    return [...text.matchAll(HOLE)].map(([hole]) => this.show(hole));
  }

  /** The text without its holes, or with `mark` for each. */
  strip(text: string, mark = ""): string {
    return isKnown(text) ? text : text.replace(HOLE, mark);
  }

  /** The files that the text stands for, if it is the result of a search, or a path below each result. */
  targets(text: string): WordTarget[] | undefined {
    const [, index, below] = /^\ufdd0(\d+)\ufdd1(?:\/([^\ufdd0]*))?$/.exec(text) ?? [];
    const targets = index === undefined ? undefined : this.all[Number(index)]?.targets;
    if (!below) return targets;
    if (below.includes("..")) return undefined;
    return targets?.map(({ path, found, partial }) =>
      found ? { path, found, only: [basename(below)] } : { path: join(path, below), partial },
    );
  }
}
