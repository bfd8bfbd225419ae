import type { Response } from "../../core/rule/constraint.ts";
import type { ImportedLine } from "../../features/drafting/import/import.ts";
import type { DraftReview, TriedDraft } from "../../features/drafting/index.ts";
import { backtestSummary, repositoryLines } from "./backtest-text.ts";

const RESPONSES: Record<Response, string> = {
  deny: "stops the agent",
  ask: "asks you first",
  warn: "warns the agent, and lets it go on",
  log: "only records it",
};
const LABEL_WIDTH = 10;
/** The prompt library draws a bar and two spaces before each line. */
const MARGIN = 4;
const HITS = 2;

/** One draft on the review screen: its line, what it matches, how it responds, and what it would have stopped. */
export function reviewText(review: DraftReview, line: ImportedLine, { id, statement, response, lowered }: TriedDraft) {
  const { when, unless, require, stops, passes, record } = review;
  const width = Math.max((process.stdout.columns || 80) - MARGIN - LABEL_WIDTH, 30);
  const row = (label: string, texts: string[]) =>
    texts.map((text, at) => `${(at > 0 ? "" : label).padEnd(LABEL_WIDTH)}${text}`);
  const cut = (text: string) => (text.length > width ? `${text.slice(0, width - 1).toWellFormed()}…` : text);
  const wrap = (text: string, room = width) =>
    (text.match(new RegExp(`\\S.{0,${room - 1}}(?=\\s|$)|\\S{1,${room}}`, "gu")) ?? []).map((each) => each.trimEnd());
  const wrapHit = (hit: string) =>
    wrap(hit, width - 4)
      .slice(0, 3)
      .map((each, at) => `${at > 0 ? "    " : "  "}${each}`);
  const inSessions =
    record.actions > 0
      ? [`Sessions: ${backtestSummary(record)}`, ...record.hits.slice(0, HITS).map(({ action }) => `  ${action}`)]
      : [];
  const past = [...repositoryLines(record, HITS), ...inSessions];
  return [
    `${statement} (${id})`,
    ...row("From", [cut(`${line.file}:${line.line}${line.partly ? " (in part)" : ""}: ${line.quote ?? line.text}`)]),
    ...row(
      "When",
      when.flatMap((each) => wrap(each)),
    ),
    ...row(
      "Unless",
      unless.flatMap((each) => wrap(each)),
    ),
    ...row(
      "Requires",
      require.flatMap((each) => wrap(each)),
    ),
    ...row("Fires on", stops.slice(0, 1).map(cut)),
    ...row("Passes", passes.slice(0, 1).map(cut)),
    ...row("Response", wrap(`${RESPONSES[response]}${lowered ? ", since it fires on accepted work" : ""}`)),
    ...row(
      "Past",
      past.length > 0
        ? past.flatMap((each) => (each[0] === " " ? wrapHit(each) : wrap(each)))
        : ["nothing to try it on"],
    ),
  ].join("\n");
}
