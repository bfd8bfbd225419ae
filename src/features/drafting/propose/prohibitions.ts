import { contrast } from "./contrast.ts";
import { conventionTarget } from "./conventions/index.ts";
import { asking, permission, UNASKED } from "./permission.ts";
import { type ClauseReader, type ClauseRule, firstOf, forbidding, type Instruction } from "./target.ts";
import { targetOf, withoutManner } from "./targets.ts";

export const NEVER =
  /^(?:absolutely |strictly |always |under no circumstances (?:should |may )?(?:you )?)?(?:never(?: , ever| ever)?|(?:do|must|should|shall|may|can|will) (?:not|never)|avoid|no|refrain from|is (?:not allow|not permit|forbid|prohibit) (?:to|from)|(?<=circumstances (?:should |may )?(?:you )?))\b ?/;
const BANNED =
  /^(?:(?:the )?use of )?(.+?) (?:is|remains?) (?:strictly |completely |absolutely )?(?:(forbid|prohibit|ban|disallow|(?:not|never) (?:allow|permit|acceptable))|(off limits|read only|immutable|frozen))\b(.*)/;
const PASSIVE =
  /^(.+?) (?:(?:must|should|may|can) (?:not|never) be|is never(?: to be)?|is not to be) ((?:hand |manually |directly |force )?\w+(?: (?:or|and|,) \w+)*)(.*)/;
const STAYS_OUT =
  /^(.+?) (?:(?:must |should |do )?(?:never|not) (?:go|belong|appear|live)|have no place) (in .*)|^keep (.+?) out of (.*)/;
const ACTOR = /^(.+?) (?:(?:must|should|may|can|do) (?:not|never)|never) (?!be )(.+)/;

/** Whether such an exception holds is for a person to say. */
const EXCEPTION =
  / (?:, )?(?:unless|except (?:when|where|for|to|as)|without (?:an? )?(?:good|clear|strong|compelling) reason|outside(?! (of )?(<|test)))\b(?!.*<[pc]).*$/;
/** "Don't do X on your own" allows X on request, so the rule asks. */
const UNPROMPTED = /\b(automatically|proactively|on your own)\b/;
const UNREVIEWED = / without (?:an? |getting )?(?:code |peer |human )?review$/;
const HEDGE =
  / (?:, )?(?:(?:when|where|whenever|wherever|if|as much as) (?:at all )?(?:possible|practical|you can))$|^(?:try to|generally|usually|ideally) /;

/** The clause as "never VERB PHRASE", however it is put. */
function forbiddenPhrase(clause: string): string | undefined {
  const never = NEVER.exec(clause);
  if (never?.[0]) return clause.slice(never[0].length);
  const [, banned, , frozen, rest = ""] = BANNED.exec(clause) ?? [];
  // "Routes are frozen" is about their behaviour, and not their files.
  if (banned && frozen && !/<|migration|\b(file|code)$/.test(banned)) return undefined;
  if (banned) return `${frozen ? "edit " : ""}${banned}${rest}`;
  const [, subject, verbs, end = ""] = PASSIVE.exec(clause) ?? [];
  if (subject) return `${verbs} ${subject}${end}`;
  const [, thing, place, kept, from] = STAYS_OUT.exec(clause) ?? [];
  if (thing ?? kept)
    return /^(<c\d+>|version control|commit)$/.test(from ?? "")
      ? `commit ${kept}`
      : `put ${thing ?? kept} ${place ?? `in ${from}`}`;
  // "Tests must not use X" is about the files that are its subject.
  const [, actor, action] = ACTOR.exec(clause) ?? [];
  return actor && /^(use|call|import|contain|include|depend|rely)\b| (with|via|use) </.test(action ?? "")
    ? `${action} in ${actor}`
    : undefined;
}

const prohibition: ClauseReader = (clause, instruction) => {
  const phrase = forbiddenPhrase(clause);
  if (phrase === undefined) return undefined;
  // "No Docker" is as often a feature of the project as an order.
  if (
    /^no <c\d+>$/.test(clause) &&
    !instruction.sentence.literalsIn(clause)[0]?.includes(" ") &&
    instruction.allowed === ""
  )
    return undefined;
  if (UNASKED.test(phrase)) return asking(phrase.replace(UNASKED, ""), instruction);
  if (UNPROMPTED.test(phrase)) return asking(phrase, instruction);
  const found = targetOf(phrase.replace(UNREVIEWED, ""), instruction);
  if (!found) return EXCEPTION.test(phrase) ? asking(phrase.replace(EXCEPTION, ""), instruction) : undefined;
  if (!UNREVIEWED.test(phrase)) return forbidding(found.target, found.whole);
  const { target } = found;
  const approved = target.stop
    .slice(0, 1)
    .map((each) => ({ ...each, given: { ...each.given, approval: ["code-review"] } }));
  return {
    ...found,
    target: { ...target, pass: [...approved, ...target.pass] },
    require: { approval: ["code-review"] },
    statement: `Always get code review before ${target.doing.replace("deploying", "deployment")}`,
  };
};

const convention: ClauseReader = (clause, instruction) => {
  const target = conventionTarget(withoutManner(clause), instruction);
  return target && forbidding(target);
};

/** A clause that forbids something, or leaves it to a person. A hedged one only warns. */
export function prohibitionIn(written: string, instruction: Instruction): ClauseRule | undefined {
  const moved = written.replace(/^((?:in|inside|outside|within) [^,]+) , (.+)/, "$2 $1");
  const clause = moved.replace(HEDGE, "");
  const rule = firstOf([permission, convention, prohibition, contrast], clause, instruction);
  return rule && clause !== moved
    ? { ...rule, response: "warn", statement: `${rule.statement.replace(/^Never use/, "Avoid")}, where possible` }
    : rule;
}
