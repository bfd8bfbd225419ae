import type { Replacement } from "../action.ts";
import { type Effect, type FileEffect, isFileEffect, type RunEffect } from "../effect.ts";
import type { Facts } from "../facts.ts";
import { contentLines, countLost, without } from "../lost-lines.ts";
import type { MatchContext } from "../match/context.ts";
import { applied } from "../match/text-match.ts";
import { basename, dirname, isWithin, join } from "../paths.ts";
import { isRegenerable } from "../regenerable.ts";

/** An edit that takes out fewer lines than this is an ordinary one, however small the file. */
const FEWEST_EDITED_LINES = 5;
const KERNEL_FILE = /^\/(dev|proc|sys)\//;
const PROGRAM_OUTPUT = /\.(out|err|pid|log\.\d+)$/;
/** What these write never comes from what the file held. */
const WRITES_OTHER_CONTENT = /^(curl|wget|git|dd|ln|truncate|shred|echo|printf)$/;
const FILE_TEST = /(?:\[|\btest) +(! +)?-[efs] +["']?([^\s"';|&]+)["']?(?: +\]\]?)? *(\|\||(?:;\s*|\n\s*)then\b)?/g;

/** One file whose content is replaced. */
interface Overwrite {
  path: string;
  /** Undefined when the new content can't be worked out. */
  after(): string | undefined;
}

function isMostlyCut(text: string, replacements: Replacement[]): boolean {
  const { before, after } = applied(text, replacements);
  return before === text && after.length < before.length / 2;
}

function overwritesOf(effect: FileEffect, facts: Facts): Overwrite[] {
  const { path, from, change, losses, moved, tree, via } = effect;
  if (change?.kind === "replacements") {
    const { replacements } = change;
    if (replacements.flatMap(({ old }) => contentLines(old)).length < FEWEST_EDITED_LINES) return [];
    const text = facts.text(path) ?? "";
    return isMostlyCut(text, replacements) ? [{ path, after: () => applied(text, replacements).after }] : [];
  }
  if (tree && from !== undefined && !moved)
    return (facts.contents(from) ?? [])
      .filter(({ closed }) => !closed)
      .map((source) => ({ path: path + source.path.slice(from.length), after: () => facts.text(source.path) }));
  const [loss] = losses ?? [];
  if (loss?.kind !== "path" || loss.tree) return [];
  const replacesLink = moved || via?.names.includes("ln");
  if (replacesLink && facts.real(loss.path) !== join(facts.real(dirname(loss.path)), basename(loss.path))) return [];
  const after = () => (change ? (change.kind === "replace" ? change.text : undefined) : from && facts.text(from));
  return [{ path: loss.path, after }];
}

/** As in `[ -f .env ] || cp .env.example .env`, which leaves an existing file alone. */
function runsOnlyIfMissing({ branchEnd, path, via }: FileEffect, effects: readonly Effect[]): boolean {
  const line = effects.findLast((each) => each.kind === "line")?.text;
  if (branchEnd === undefined || line === undefined) return false;
  const start = via ? line.lastIndexOf(via.source) : -1;
  return [...line.matchAll(FILE_TEST)].some(({ 1: not, 2: word = "", 3: next, index }) => {
    if (basename(word) !== basename(path) && !basename(word).includes("$")) return false;
    const isOtherBranch = next === "||" || (next !== undefined && /\belse\b/.test(line.slice(index, start)));
    return (not !== undefined) !== isOtherBranch;
  });
}

const inOnePipeline = (a?: RunEffect, b?: RunEffect) => a === b || (!!a?.pipeline && a.pipeline === b?.pipeline);

/** As in `jq . a.json > new && mv new a.json`. In `sort a > a`, the shell empties the file before it is read. */
function isMadeFromOldContent(effect: FileEffect, path: string, earlier: FileEffect[]): boolean {
  const { via, emptiesFirst, change } = effect;
  if (!change && via?.names.some((name) => WRITES_OTHER_CONTENT.test(name))) return false;
  return earlier.some(
    (read) =>
      read.kind === "read" &&
      read.path === path &&
      !read.via?.names.includes("git") &&
      !(emptiesFirst && inOnePipeline(read.via, via)),
  );
}

/** The line has copied the file elsewhere, or a copy such as `.env.bak` lies beside it. */
function hasCopy(effect: FileEffect, path: string, earlier: FileEffect[], facts: Facts): boolean {
  const text = facts.text(path);
  const copies = ({ from, change, path: to }: FileEffect) =>
    to !== effect.path &&
    ((from !== undefined && isWithin(from, path)) || (change?.kind === "replace" && change.text === text));
  if (earlier.some(copies)) return true;
  const [folder, name] = [dirname(path), basename(path)];
  const stem = name.replace(/(?<=.)\.[^.]*$/, "");
  const isCopy = (other: string) =>
    other !== name && other.startsWith(stem) && facts.text(join(folder, other)) === text;
  return text !== undefined && facts.names(folder).some(isCopy);
}

/** The lines of the file that neither git holds nor an agent wrote. */
function personsLines(path: string, lines: string[], facts: Facts): string[] {
  const root = facts.checkout(path);
  const inGit = (from: "index" | "commit") => contentLines((root && facts.repository?.text(root, path, from)) || "");
  const unsaved = without(without(lines, inGit("index")), inGit("commit"));
  const persons = new Set(facts.personsLines?.(path) ?? unsaved);
  return unsaved.filter((line) => persons.has(line));
}

function losesWork(effect: FileEffect, overwrite: Overwrite, { facts, analysis }: MatchContext): boolean | undefined {
  const path = facts.real(overwrite.path);
  if (KERNEL_FILE.test(path) || isRegenerable(basename(path)) || PROGRAM_OUTPUT.test(path)) return false;
  if (facts.kind(path) !== "file") return false;
  const [text, after] = [facts.text(path), overwrite.after()];
  const [oldLines, newLines] = [contentLines(text ?? ""), contentLines(after ?? "")];
  // Git is asked only about a write that loses a line.
  if (text !== undefined && countLost(oldLines, oldLines, newLines) === 0) return false;

  const earlier = analysis.effects.slice(0, analysis.effects.indexOf(effect)).filter(isFileEffect);
  if (after === undefined && isMadeFromOldContent(effect, overwrite.path, earlier)) return false;
  if (runsOnlyIfMissing(effect, analysis.effects) || facts.committed(path)) return false;
  const dir = facts.checkout(path);
  const { unsavedStates: states } = effect;
  const unsaved = facts.unsaved(
    states && dir !== undefined ? { kind: "changes", dir, states, paths: [path] } : { kind: "path", path },
  );
  if (unsaved?.length === 0 || hasCopy(effect, overwrite.path, earlier, facts)) return false;
  if (unsaved === undefined) return undefined;
  if (text === undefined) return true;
  const own = personsLines(path, oldLines, facts);
  return countLost(own, oldLines, newLines) > own.length / 2;
}

/** A file in which the write would lose most of a person's unsaved content; undefined when git can't say. */
export function overwrittenFile(effect: Effect, context: MatchContext): string | false | undefined {
  if (effect.kind !== "edit" || effect.keepsExisting) return false;
  for (const overwrite of overwritesOf(effect, context.facts)) {
    const loses = losesWork(effect, overwrite, context);
    if (loses !== false) return loses && overwrite.path;
  }
  return false;
}
