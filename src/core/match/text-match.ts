import type { Replacement } from "../action.ts";
import type { CallEffect, FileEffect, RunEffect } from "../effect.ts";
import { Unreadable } from "../evidence/history.ts";
import type { Facts } from "../facts.ts";
import { memo } from "../memo.ts";
import { basename } from "../paths.ts";
import type { Condition } from "../rule/constraint.ts";
import { coveredBy, findCode } from "../syntax/find.ts";
import type { MatchContext } from "./context.ts";
import { type Found, lineRegexes, wholeRegexes } from "./regex.ts";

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

/** The same, but with the rest of the file around appended text, since a syntax rule may look at that. */
export function wholeVersions(effect: FileEffect, facts: Facts): Versions {
  if (effect.change?.kind !== "append") return versionsIn(facts)(effect);
  const before = effect.kind === "create" ? "" : (facts.text(effect.path) ?? "");
  return { before, after: before + effect.change.text };
}

export function matchesText(sources: readonly string[], text: string, { search }: MatchContext): boolean {
  for (const regex of wholeRegexes(sources)) for (const _ of search(regex, text)) return true;
  return false;
}

/** Each match, with the lines that hold it. A long line is cut out once, however many matches it has. */
function* withLines(regex: RegExp, text: string, { search }: MatchContext): Generator<Found & { line: string }> {
  let [line, end] = ["", -1];
  for (const { index, text: match } of search(regex, text)) {
    if (index + match.length > end) {
      const next = text.indexOf("\n", index + Math.max(match.length - 1, 0));
      end = next < 0 ? text.length : next;
      line = text.slice(index === 0 ? 0 : text.lastIndexOf("\n", index - 1) + 1, end).trimEnd();
    }
    yield { index, text: match, line };
  }
}

/** The condition that is being matched, and those of `unless` that excuse single matches. */
export interface LineScope {
  when: Condition;
  unless: Condition[];
}

type IsExcused = (match: Found, line: () => string) => boolean;

/** An `unless` excuses a match in this text if its regex matches on the same line, and its `code` covers the match. */
export function excuser(
  key: "text" | "removes",
  { when, unless }: LineScope,
  path: string,
  text: string,
  context: MatchContext,
): IsExcused {
  const tests = unless.flatMap((excuse): IsExcused[] => {
    const [regexes, code] = [excuse[key], key === "text" ? excuse.code : undefined];
    if (!regexes && !code) return [];
    let last: { line: string; matches: boolean } | undefined;
    let covers: ((match: Found) => boolean) | undefined;
    const test: IsExcused = (match, lineOf) => {
      if (regexes) {
        const line = lineOf();
        if (last?.line !== line) last = { line, matches: matchesText(regexes, line, context) };
        if (!last.matches) return false;
      }
      covers ??= code && coveredBy(findCode(code, when, path, text, context));
      return covers?.(match) ?? true;
    };
    return [test];
  });
  return (match, line) => tests.some((test) => test(match, line));
}

/** A line of `text` with a match that `other` has fewer of. */
function surplus(
  regex: RegExp,
  text: string,
  other: string,
  excuserFor: (text: string) => IsExcused,
  context: MatchContext,
) {
  const [isExcused, wasExcused] = [excuserFor(text), excuserFor(other)];
  let credit: Map<string, number> | undefined;
  let oldLines: Set<string> | undefined;
  let newLine: string | undefined;
  let oldLine: string | undefined;
  for (const found of withLines(regex, text, context)) {
    const { text: match, line } = found;
    if (isExcused(found, () => line)) continue;
    if (!credit || !oldLines) {
      [credit, oldLines] = [new Map(), new Set()];
      for (const old of withLines(regex, other, context)) {
        if (!wasExcused(old, () => old.line)) credit.set(old.text, (credit.get(old.text) ?? 0) + 1);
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

/** The file holds text, but too much of it to read. */
export function isTooLarge(path: string, facts: Facts): boolean {
  return facts.start?.(path)?.includes("\0") === false && facts.text(path) === undefined;
}

function replacesText({ kind, change, moved, from }: FileEffect): boolean {
  return kind === "delete" ? !moved : kind === "edit" && (change?.kind === "replace" || from !== undefined);
}

/** A line with a match that the write adds or removes, leaving out the matches that are excused. */
export function changedLine(
  direction: "text" | "removes",
  sources: readonly string[],
  effect: FileEffect,
  scope: LineScope,
  context: MatchContext,
): string | undefined {
  const needsSyntax = scope.unless.some(({ code }) => code);
  const { before, after } = needsSyntax ? wholeVersions(effect, context.facts) : versionsIn(context.facts)(effect);
  const [text, other] = direction === "text" ? [after, before] : [before, after];
  if (direction === "removes" && text === "" && replacesText(effect) && isTooLarge(effect.path, context.facts))
    throw new Unreadable(`${basename(effect.path)} is too large to read`);
  if (text === "") return undefined;
  const excuserFor = (version: string) => excuser(direction, scope, effect.path, version, context);
  for (const regex of lineRegexes(sources)) {
    const line = surplus(regex, text, other, excuserFor, context);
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
