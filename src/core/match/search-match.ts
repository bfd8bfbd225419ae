import { type FileEffect, withWrappers } from "../effect.ts";
import { memo } from "../memo.ts";
import { within } from "../paths.ts";
import { basesOf, type MatchContext } from "./context.ts";
import { matchesGlobs } from "./glob.ts";
import { protectedFiles, storedFiles } from "./protected-files.ts";
import { compileRegex } from "./regex.ts";
import type { LineTest, TextSearch } from "./text-search.ts";

/** Protected files past these limits aren't opened, and are taken to have a hit. */
const MOST_FILES = 2_000;
const MOST_TEXT = 16_000_000;

const regexesOf = memo(({ patterns, ignoreCase }: LineTest): RegExp[] | undefined => {
  try {
    return patterns?.map((source) => compileRegex(source, ignoreCase ? "mi" : "m"));
  } catch {
    return undefined;
  }
});

/** The kernel's files differ for each reader, and reading one may block. */
function textOf(path: string, most: number, { facts }: MatchContext): string | undefined {
  return /^\/(proc|sys|dev)\//.test(facts.real(path)) ? undefined : facts.text(path, most);
}

/** Undefined when the patterns aren't known. */
function hasMatch(test: LineTest, text: string, { search }: MatchContext): boolean | undefined {
  return regexesOf(test)?.some((regex) => !search(regex, text)[Symbol.iterator]().next().done);
}

function picksLine(test: LineTest, line: string, context: MatchContext): boolean {
  return hasMatch(test, line, context) !== (test.invert ?? false);
}

/** The filters that the search's output is piped through, or "unseen" if it is only counted or thrown away. */
function laterFilters({ via }: FileEffect, { analysis }: MatchContext): LineTest[] | "unseen" {
  const runs = withWrappers(via);
  const pipeline = runs.find((run) => run.pipeline)?.pipeline;
  const filters: LineTest[] = [];
  if (via?.output === "discarded") return "unseen";
  if (!via || !pipeline) return filters;
  for (const run of analysis.effects.slice(analysis.effects.indexOf(via) + 1)) {
    if (run.kind !== "run" || run.pipeline !== pipeline || withWrappers(run).some((each) => runs.includes(each)))
      continue;
    if (run.names.includes("wc")) return "unseen";
    if (run.filter) filters.push(run.filter);
    else if (!run.names.some((name) => /^(head|tail|sort|uniq)$/.test(name))) break;
  }
  return filters;
}

function showsText(
  text: string,
  label: string,
  search: TextSearch,
  filters: LineTest[],
  context: MatchContext,
): boolean {
  if (search.skips?.includes("binary") && text.slice(0, 8000).includes("\0")) return false;
  if (!search.invert && hasMatch(search, text, context) === false) return false;
  if (search.multiline) return true;
  const isKept = (line: string) =>
    search.prefix === undefined || filters.every((filter) => picksLine(filter, `${label}:${line}`, context));
  return text.split("\n").some((line) => line !== "" && picksLine(search, line, context) && isKept(line));
}

/** The files that match the globs, and whose content the search would show. */
export function* shownFiles(
  globs: readonly string[],
  effect: FileEffect,
  search: TextSearch,
  context: MatchContext,
): Generator<FileEffect> {
  const { facts } = context;
  const filters = search.namesOnly ? "unseen" : laterFilters(effect, context);
  if (filters === "unseen") return;
  const part = (path: string) => ({ ...effect, path, tree: false, only: undefined });
  const shows = (file: string, text: string) =>
    showsText(text, `${search.prefix}${within(effect.path, file)}`, search, filters, context);
  const stored = storedFiles(globs, effect, search, context);
  if (stored) {
    for (const { path, text } of stored) if (text === undefined || shows(path, text)) yield part(path);
    return;
  }
  const kind = facts.kind(effect.path);
  if (kind !== "folder" && matchesGlobs(globs, effect.path, basesOf(effect.path, context), effect.tree)) {
    const text = textOf(effect.path, MOST_TEXT, context);
    if (text === undefined || showsText(text, "", search, [], context)) yield effect;
    return;
  }
  if (kind === "file" || !effect.tree) return;
  let [room, count] = [MOST_TEXT, 0];
  for (const file of protectedFiles(globs, effect, search, context)) {
    const text = count++ < MOST_FILES ? textOf(file, room, context) : undefined;
    room -= text?.length ?? 0;
    if (text === undefined ? facts.kind(file) === "file" : shows(file, text)) yield part(file);
  }
}
