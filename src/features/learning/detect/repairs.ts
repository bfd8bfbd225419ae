import type { Mistake } from "../../../core/events/observation.ts";
import { checksNamed } from "./checks.ts";

/** What may surround a subject's own words: a type and scope, a bot's tag, a ticket, a PR's number and a place. */
const DECORATION = /^\[[^\]]*\] *|^[\w-]+-\d+:? +|\(#\d+\)|\[(skip ci|ci skip)\]| (in|on) \S+$/g;
const TYPE = /^(\w+)(?:\([^)]*\))?!?: */;
const FIXES = /\b(fix(es|ed|ing|ups?)?|appease|satisfy|resolve|address|happy)\b/;
const RUNS = /^(re-?run|run|ran|apply)\b/;
const FILLER =
  /\b(the|a|an|and|all|some|more|another|again|remaining|minor|few|make|code|auto|go|cargo|golangci|ci|failing|broken|(error|issue|warning|failure|violation|problem|finding|complaint)s?)\b/g;

/** The checks that a commit does nothing but repair, by its subject. "Fix the date format" repairs none. */
export function checksRepaired(subject: string): string[] {
  const plain = subject.toLowerCase().replace(DECORATION, "").trim();
  const text = plain.replace(TYPE, "");
  const words =
    text
      .replace(RUNS, "")
      .replace(new RegExp(FIXES, "g"), "")
      .replace(FILLER, "")
      .match(/[\p{L}\d]+/gu) ?? [];
  const named = words.map(checksNamed);
  // Upgrading a tool or changing its settings is often filed under its bare name.
  if (named.some((checks) => checks.length === 0) || /^(feat|build|ci|docs|test)\b[^:]*:/.test(plain)) return [];
  const isBroken = FIXES.test(plain) && /\b(fail\w*|broken|errors?)\b/.test(text);
  return [...new Set(named.flat())].filter((check) => isBroken || (check !== "tests" && check !== "build"));
}

/** A revert of more files takes back a feature, and says nothing about any one of them. */
const MOST_REVERTED = 2;

/** The mistakes that a commit puts right. */
export function mistakesFixed(subject: string, files: string[]): Mistake[] {
  if (!/^revert\b/i.test(subject))
    return checksRepaired(subject).map((check) => ({ signal: "skipped", subject: check }));
  const isRedo = /^revert\W+revert\b/i.test(subject);
  return isRedo || files.length > MOST_REVERTED ? [] : files.map((file) => ({ signal: "reverted", subject: file }));
}
