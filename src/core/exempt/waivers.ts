import type { Effect } from "../effect.ts";
import { isGit } from "../evidence/changes.ts";
import { textsOf } from "../match/text-match.ts";
import { nearest } from "../nearest.ts";
import type { Constraint } from "../rule/constraint.ts";

/** A `constraint-allow: ID REASON`, as it was written. Either part may be empty. */
export interface Waiver {
  id: string;
  reason: string;
}

export interface CommentWaiver extends Waiver {
  /** The comment's line, counted from 1. */
  line: number;
  /** The last line that it covers: the next one, if the comment has its line to itself. */
  lastLine: number;
}

const MENTION = /constraint-allow/i;
/** `guard-waivers` must match every comment and trailer that these two do. */
const COMMENT_START = /(?:\/\/|--|[#*;%])[ \t]*constraint-allow:/i;
const TRAILER = /^[ \t]*constraint-allow[ \t]*[:=](.*)/gim;
const COMMENT_ENDS = ["*/", "-->", "--%>", "%>", "#}", "--}}", "*)", "]]"];

export const mentionsWaiver = (text: string) => MENTION.test(text);

/** Documents write `ID` or `<id>` where a rule's id would go, and those aren't waivers. */
function waiverOf(text: string): Waiver[] {
  const end = Math.min(...COMMENT_ENDS.map((each) => text.indexOf(each)).filter((at) => at >= 0));
  const body = text.slice(0, end).trim();
  const [word = ""] = body.split(/\s/, 1);
  if (/^(id\b(?![.-]\w)|[<$`{])/i.test(word)) return [];
  const reason = body.slice(word.length).replace(/^[\s:\u2013\u2014-]+/, "");
  return [{ id: word.replace(/[:,]$/, ""), reason: /[\p{L}\p{N}]/u.test(reason) ? reason : "" }];
}

export function commentWaivers(text: string): CommentWaiver[] {
  if (!mentionsWaiver(text)) return [];
  return text.split("\n").flatMap((content, index) => {
    const [before = "", ...comments] = content.split(COMMENT_START);
    const line = index + 1;
    const lastLine = /^[\s/*#;%<!{(-]*$/.test(before) ? line + 1 : line;
    return comments.flatMap(waiverOf).map((waiver) => ({ ...waiver, line, lastLine }));
  });
}

export function trailerWaivers(message: string): Waiver[] {
  return [...message.matchAll(TRAILER)].flatMap(([, rest = ""]) => waiverOf(rest));
}

/** The trailers that a `git commit` is given. Any other effect has none. */
export function trailersOf(effect: Effect): Waiver[] {
  return isGit(effect, "commit") ? textsOf(effect).flatMap(trailerWaivers) : [];
}

/** A repository can't loosen the guard or its organisation's rules, so it can't waive them either. */
export function canBeWaived({ pack, origin }: Constraint): boolean {
  return pack !== "guard" && origin !== "team";
}

const names = (waiver: Waiver, { id }: Constraint) => waiver.id.toLowerCase() === id.toLowerCase();

export function waives(waiver: Waiver, rule: Constraint): boolean {
  return waiver.reason !== "" && names(waiver, rule) && canBeWaived(rule);
}

/** Why a waiver waives nothing. Undefined if it is in order. */
export function waiverFault(waiver: Waiver, known: Constraint[]): string | undefined {
  const named = known.filter((rule) => names(waiver, rule));
  if (waiver.id === "") return "it names no rule. Write: constraint-allow: ID REASON";
  if (named.length === 0) {
    const [meant] = nearest(
      waiver.id,
      known.map(({ id }) => id),
    );
    return `there is no rule of that id.${meant ? ` Did you mean "${meant}"?` : ""}`;
  }
  if (!named.some(canBeWaived))
    return `${named[0]?.origin === "team" ? "an organisation's" : "the guard's"} rules can't be waived.`;
  return waiver.reason === "" ? "it gives no reason. Write one after the id." : undefined;
}

/** The line that would keep an overridden action from failing an audit. Undefined if no audit would object to it. */
export function waiverLineFor(rule: Constraint, reason: string): string | undefined {
  const isAudited = rule.when.some(
    ({ write, create, edit, delete: deleted, pattern, audit, run, changed, leaks }) =>
      (rule.pack ? leaks : (write ?? create ?? edit ?? deleted ?? pattern ?? audit ?? (run && changed))) !== undefined,
  );
  const findsLines = rule.when.some(({ write, text }) => write && text);
  return canBeWaived(rule) && (isAudited || findsLines) ? `constraint-allow: ${rule.id} ${reason}` : undefined;
}
