import type { Replacement } from "../action.ts";
import type { CallEffect, FileEffect, RunEffect } from "../effect.ts";
import type { Facts } from "../facts.ts";
import { memo } from "../memo.ts";
import type { MatchContext } from "./context.ts";
import { lineRegexes, wholeRegexes } from "./regex.ts";

export interface Versions {
  before: string;
  after: string;
}

export function applied(content: string | undefined, replacements: Replacement[]): Versions {
  let after = content;
  for (const { old, new: next, all } of replacements) {
    after = old && after?.includes(old) ? after[all ? "replaceAll" : "replace"](old, () => next) : undefined;
  }
  if (content !== undefined && after !== undefined) return { before: content, after };
  return {
    before: replacements.map(({ old }) => old).join("\n"),
    after: replacements.map((each) => each.new).join("\n"),
  };
}

function compare(effect: FileEffect, facts: Facts): Versions {
  const { change, from, kind, moved, path } = effect;
  const before = () => (kind === "create" ? "" : (facts.text(path) ?? ""));
  if (change?.kind === "append") return { before: "", after: change.text };
  if (change?.kind === "replace") return { before: before(), after: change.text };
  if (change?.kind === "replacements") return applied(facts.text(path), change.replacements);
  if (kind === "delete" && !moved) return { before: before(), after: "" };
  // Renaming a committed file adds no text to the project.
  const copied =
    from === undefined || (moved && kind === "create" && facts.committed(from)) ? undefined : facts.text(from);
  return copied === undefined ? { before: "", after: "" } : { before: before(), after: copied };
}

export const versionsIn = memo((facts: Facts) => memo((effect: FileEffect) => compare(effect, facts)));

export function matchesText(sources: readonly string[], text: string, { search }: MatchContext): boolean {
  for (const regex of wholeRegexes(sources)) for (const _ of search(regex, text)) return true;
  return false;
}

/** Each match, with the lines that hold it. A long line is cut out once, however many matches it has. */
function* withLines(regex: RegExp, text: string, { search }: MatchContext): Generator<{ match: string; line: string }> {
  let [line, end] = ["", -1];
  for (const { index, text: match } of search(regex, text)) {
    if (index + match.length > end) {
      const next = text.indexOf("\n", index + Math.max(match.length - 1, 0));
      end = next < 0 ? text.length : next;
      line = text.slice(index === 0 ? 0 : text.lastIndexOf("\n", index - 1) + 1, end).trimEnd();
    }
    yield { match, line };
  }
}

/** A line of `text` with a match that `other` has fewer of. */
function surplus(
  regex: RegExp,
  text: string,
  other: string,
  excused: (line: string) => boolean,
  context: MatchContext,
) {
  let credit: Map<string, number> | undefined;
  let oldLines: Set<string> | undefined;
  let newLine: string | undefined;
  let oldLine: string | undefined;
  for (const { match, line } of withLines(regex, text, context)) {
    if (excused(line)) continue;
    if (!credit || !oldLines) {
      [credit, oldLines] = [new Map(), new Set()];
      for (const old of withLines(regex, other, context)) {
        if (!excused(old.line)) credit.set(old.match, (credit.get(old.match) ?? 0) + 1);
        oldLines.add(old.line);
      }
    }
    const left = credit.get(match) ?? 0;
    credit.set(match, left - 1);
    if (!oldLines.has(line)) newLine = line;
    if (left <= 0) oldLine ??= line;
    if (oldLine !== undefined && newLine !== undefined) break;
  }
  return oldLine === undefined ? undefined : (newLine ?? oldLine);
}

/** A line with a match that the write adds or removes, leaving out the lines that `excuses` match. */
export function changedLine(
  direction: "text" | "removes",
  sources: readonly string[],
  effect: FileEffect,
  excuses: readonly (readonly string[])[],
  context: MatchContext,
): string | undefined {
  const { before, after } = versionsIn(context.facts)(effect);
  const [text, other] = direction === "text" ? [after, before] : [before, after];
  if (text === "") return undefined;
  let last: { line: string; excused: boolean } | undefined;
  const excused = (line: string) => {
    if (last?.line !== line) last = { line, excused: excuses.some((excuse) => matchesText(excuse, line, context)) };
    return last.excused;
  };
  for (const regex of lineRegexes(sources)) {
    const line = surplus(regex, text, other, excused, context);
    if (line !== undefined) return line;
  }
  return undefined;
}

function stringsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(stringsIn) : [];
}

/** The texts that `text` is tried on, one by one: each argument, each option's value, and the input. */
export const textsOf = memo((effect: RunEffect | CallEffect): string[] => {
  if (effect.kind === "call") return [...stringsIn(effect.input), JSON.stringify(effect.input ?? {})];
  const values = effect.forms[0]?.options.flatMap(({ value }) => value ?? []) ?? [];
  const input = effect.input?.();
  return [...new Set([...effect.args, ...values, ...(input === undefined ? [] : [input])])];
});
