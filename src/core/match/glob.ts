import fillRange from "fill-range";
import picomatch from "picomatch/posix.js";
import { cached, memo, memoText } from "../memo.ts";
import { startsAtRoot } from "../parts/fill.ts";
import { PART, type Parts, partReader } from "../parts/names.ts";
import { hasDrive, isWithin, resolvePath, within } from "../paths.ts";
import { escapeRegex } from "./regex.ts";

/** Where a glob's relative and `~` paths start. No `root`: the path is outside the rule's project. */
export interface Bases {
  root: string | undefined;
  home: string;
  /** The file system takes `.ENV` for `.env`. */
  ignoresCase?: boolean;
}

/** A leading slash anchors a glob to the root, as in .gitignore, and also makes it absolute. These are only absolute. */
const ONLY_ABSOLUTE =
  /^\/(bin|boot|dev|etc|home|mnt|opt|proc|root|sbin|srv|sys|usr|var|Library|System|Users|(?=\/))(\/|$)/;

/** By itself, picomatch reads `{1..12}` as `[1-12]`. Ends that make no range match nothing. */
function expandRange(from: string, to: string): string {
  const options = { toRegex: true, relaxZeros: false };
  return `(?:${String(fillRange(from, to, options)) || "(?!)"})`;
}

/** Without `posix`, picomatch reads `[!a]` as "! or a". */
const OPTIONS = { dot: true, nonegate: true, noextglob: true, posix: true, keepQuotes: true, expandRange };

class Glob {
  readonly negated: boolean;
  private readonly starts: ("root" | "home" | "/")[];
  /** With its named parts, which are wildcards in `body`. */
  private readonly template: string;
  private readonly body: string;
  private readonly folderOnly: boolean;
  /** Text that every match contains. Most globs are ruled out by it, and never compiled. */
  readonly clue: string;
  private readonly tests: (((path: string) => boolean) | undefined)[] = [];
  private readonly readers = new Map<string, ReturnType<typeof partReader>[]>();

  constructor(source: string) {
    this.negated = source.startsWith("!");
    const typed = this.negated ? source.slice(1) : source;
    const glob = hasDrive(typed) ? resolvePath("/", typed) : typed;
    if (glob === "~" || glob.startsWith("~/")) this.starts = ["home"];
    else if (hasDrive(glob)) this.starts = ["/"];
    else if (glob.startsWith("/")) this.starts = ONLY_ABSOLUTE.test(glob) ? ["/"] : ["/", "root"];
    else this.starts = ["root"];
    const trimmed = glob.replace(/\/+$/, "");
    const body = trimmed.replace(/^(~|\.)?(\/+|$)/, "") || "**";
    this.folderOnly = trimmed !== glob;
    this.template = trimmed.includes("/") || body === "**" || startsAtRoot(glob) ? body : `**/${body}`;
    this.body = this.template.replace(PART, (_, _name, several) => (several ? "{*,*/**/*}" : "*"));
    const literals = this.body.replace(/\{.*\}|\[.*\]/g, "*").split(/[*?/\\]/);
    this.clue = literals.reduce((longest, next) => (next.length > longest.length ? next : longest));
  }

  matches(path: string, bases: Bases, folder: boolean): boolean {
    if (!path.includes(this.clue)) return false;
    return this.folders(bases).some((start) => {
      const relative = within(start, path);
      return relative === "" ? this.body === "**" : relative !== undefined && this.test(folder)(relative);
    });
  }

  /** The values of its named parts in a path that it matches. */
  capture(path: string, bases: Bases, folder: boolean): Parts {
    const flags = bases.ignoresCase ? "i" : "";
    const readers = cached(this.readers, `${folder}${flags}`, () =>
      this.patterns(this.template, folder).map((pattern) =>
        partReader(pattern, (marked) => picomatch.makeRe(marked, OPTIONS).source, flags),
      ),
    );
    const relatives = this.folders(bases).map((start) => path.slice(start.length).replace(/^\//, ""));
    return relatives.flatMap((relative) => readers.map((read) => read(relative))).find(Boolean) ?? {};
  }

  /** Whatever the glob matches lies inside this folder. */
  liesIn(folder: string, bases: Bases): boolean {
    const { fixed } = this;
    return fixed !== "" && this.folders(bases).some((start) => isWithin(folder, resolvePath(start, fixed)));
  }

  /** Something inside this folder could match. */
  reaches(folder: string, bases: Bases): boolean {
    return this.tops(bases).some((top) => isWithin(folder, top) || isWithin(top, folder));
  }

  /** Every match is one of these paths, or lies under one. */
  tops(bases: Bases): string[] {
    return this.folders(bases).map((start) => resolvePath(start, this.fixed || "."));
  }

  /** The folders before the first wildcard. */
  private get fixed(): string {
    return this.body.replace(/(^|\/)[^/]*[*?[{].*$/, "");
  }

  private folders(bases: Bases): string[] {
    return this.starts.flatMap((start) => (start === "/" ? "/" : (bases[start] ?? [])));
  }

  private patterns(glob: string, folder: boolean): string[] {
    const body = glob.replace(/(?<!\\)[()|]/g, "\\$&");
    // Brackets may also be a part of the name, as in a route's `[...slug]`.
    const readings = body.includes("[") ? [body, body.replace(/(?<!\\)[[\]]/g, "\\$&")] : [body];
    return readings.flatMap((each) => (folder || !this.folderOnly ? [each, `${each}/**`] : `${each}/**/*`));
  }

  private test(folder: boolean): (path: string) => boolean {
    const itself = folder || !this.folderOnly;
    this.tests[+itself] ??= picomatch(this.patterns(this.body, folder), OPTIONS);
    return this.tests[+itself] as (path: string) => boolean;
  }
}

const compile = memo((globs: readonly string[]) => globs.map((glob) => new Glob(glob)));
const lowered = memo((globs: readonly string[]) => globs.map((glob) => glob.toLowerCase().normalize()));

/** Where letter case is ignored, everything is compared in lower case, and in one spelling of each accent. */
function comparable(globs: readonly string[], path: string, bases: Bases): [Glob[], string, Bases] {
  if (!bases.ignoresCase) return [compile(globs), path, bases];
  const lower = (text: string) => resolvePath("/", text.toLowerCase().normalize());
  return [compile(lowered(globs)), lower(path), { root: bases.root && lower(bases.root), home: lower(bases.home) }];
}

/** Gitignore-style: a glob without a slash matches at any depth, a folder covers its content, and the last match wins. */
export function matchesGlobs(globs: readonly string[], path: string, bases: Bases, folder = false): boolean {
  const [compiled, subject, from] = comparable(globs, path, bases);
  return compiled.findLast((glob) => glob.matches(subject, from, folder))?.negated === false;
}

/** The values that the globs' named parts take from a path, in its own letter case. Undefined if it doesn't match. */
export function capturedBy(globs: readonly string[], path: string, bases: Bases, folder = false): Parts | undefined {
  const [compiled, subject, from] = comparable(globs, path, bases);
  const glob = compile(globs)[compiled.findLastIndex((each) => each.matches(subject, from, folder))];
  return glob?.negated === false ? glob.capture(path, bases, folder) : undefined;
}

/** A path that matches the globs contains one of these texts, apart from its letter case. */
export function cluesOf(globs: readonly string[]): string[] {
  return compile(globs).flatMap(({ negated, clue }) => (negated ? [] : clue));
}

const anyClue = memo(
  (globs: readonly string[]) => new RegExp([...cluesOf(globs).map(escapeRegex), "[^ -~]"].join("|"), "i"),
);

/** A quick test that rules out most of a long list of paths. */
export function mayMatchGlobs(globs: readonly string[], path: string): boolean {
  return anyClue(globs).test(path);
}

export function globsReach(globs: readonly string[], folder: string, bases: Bases): boolean {
  const [compiled, subject, from] = comparable(globs, folder, bases);
  return compiled.some((glob) => !glob.negated && glob.reaches(subject, from));
}

/** The globs in a file such as `.gitignore`. */
export const ignorePatterns = memoText((text) =>
  text
    .split("\n")
    .map((line) => line.trim())
    .filter((line) => line !== "" && line[0] !== "#"),
);

/** Where to look for the globs' matches. */
export function globFolders(globs: readonly string[], bases: Bases): string[] {
  return compile(globs).flatMap((glob) => (glob.negated ? [] : glob.tops(bases)));
}

export function globsLieIn(globs: readonly string[], folder: string, bases: Bases): boolean {
  const [compiled, subject, from] = comparable(globs, folder, bases);
  return compiled.some((glob) => !glob.negated && glob.liesIn(subject, from));
}
