import type { Requirement, Response } from "../../core/constraint.ts";
import { codeTarget, needlesIn, type Scope, scoped, writing } from "./code.ts";
import { commandTarget } from "./commands.ts";
import { conventionTarget } from "./conventions.ts";
import { accessing } from "./files.ts";
import { placesOf } from "./places.ts";
import { firstOf, type Instruction, type Target } from "./target.ts";
import { targetOf, withoutManner } from "./targets.ts";
import { onlyWords } from "./words.ts";

/** What one clause asks for. */
export interface Rule {
  target: Target;
  statement: string;
  response?: Response;
  require?: Requirement;
  /** The clause names nothing beyond the target. */
  whole: boolean;
}

type Form = (clause: string, instruction: Instruction) => Rule | undefined;

export const NEVER =
  /^(?:absolutely |strictly |always |under no circumstances (?:should |may )?(?:you )?)?(?:never(?: , ever| ever)?|(?:do|must|should|shall|may|can|will) (?:not|never)|avoid|no|refrain from|is (?:not allow|not permit|forbid|prohibit) (?:to|from)|(?<=circumstances (?:should |may )?(?:you )?))\b ?/;
const BANNED =
  /^(?:(?:the )?use of )?(.+?) (?:is|remains?) (?:strictly |completely |absolutely )?(?:(forbid|prohibit|ban|disallow|(?:not|never) (?:allow|permit|acceptable))|(off limits|read only|immutable|frozen))\b(.*)/;
const PASSIVE =
  /^(.+?) (?:(?:must|should|may|can) (?:not|never) be|is never(?: to be)?|is not to be) ((?:hand |manually |directly )?\w+(?: (?:or|and|,) \w+)*)(.*)/;
const STAYS_OUT =
  /^(.+?) (?:(?:must |should |do )?(?:never|not) (?:go|belong|appear|live)|have no place) (in .*)|^keep (.+?) out of (.*)/;
const KEEPS = /^(<p\d+>) (?:must|have to|need to|should) (?:always )?(?:keep|retain) (<t\d+>)$/;

const PERSON =
  "(?:me|us|the user|user|users|a human|human|the maintainers?|a maintainer|the owner|someone|the developer|the team)";
const LEAVE = `(?:(?:an? |the |my |explicit |express |prior |direct |clear |written |${PERSON} )*(?:approval|permission|confirmation|consent|sign-off|go-ahead|ok|instructions?|request|authori[sz]ation)(?: (?:from|of|by) ${PERSON})?)`;
const ASKING = `(?:(?:ask|check with|confirm with|consult|discuss(?:ing)?(?: it)?(?: with)?|confirm|check in with)(?: ${PERSON})?(?: for ${LEAVE})?|(?:get|getting|obtain|wait for|request|seek|require|need) ${LEAVE})`;
const ASKED = `(?:(?:you is |you have been |it is |being |i |${PERSON} |have |explicitly |specifically |expressly |directly |clearly |otherwise )*(?:ask|request|instruct|tell|tells|say|approve|confirm|allow|permit|authori[sz]e[sd]?|direct(?:ed|s)?)(?: (?:you|to|for|it|so|do|one|that|otherwise|explicitly|by|first|${PERSON}))*)`;
const ASK_BEFORE = new RegExp(`^(?:always |must |stop and )*${ASKING}(?: first)? (?:before|prior to) (?:you )?(.+)`);
const BEFORE_ASK = new RegExp(`^before (?:you )?(.+?) , (?:always |must |stop and )*${ASKING}(?: first)?$`);
const NEEDS_LEAVE = new RegExp(`^(.+?) (?:always )?(?:require|need) ${LEAVE}(?: first)?$`);
const ONLY_ASKED = new RegExp(
  `^(?:only (.+?)|(.+?) only) (?:(?:when|if|after|once) ${ASKED}|(?:with|after|on|upon) ${LEAVE})$`,
);
const UNASKED = new RegExp(
  ` (?:, )?(?:without (?:first )?(?:${ASKING}|${ASKED}|${LEAVE})|(?:unless|until|except when) (?:${ASKED}|(?:you have|given|with) ${LEAVE})|unasked|unprompted)(?: first)?$`,
);
const UNREVIEWED = / without (?:an? |getting )?(?:code |peer |human )?review$/;
const HEDGE =
  / (?:, )?(?:(?:when|where|whenever|wherever|if|as much as) (?:at all )?(?:possible|practical|you can)|unless (?:it is )?(?:absolutely |strictly |truly |really )?(?:necessary|need|require|unavoidable))$|^(?:try to|generally|usually|ideally) /;

const forbidding = (target: Target, whole = true): Rule => ({ target, whole, statement: `Always ${target.keeping}` });

function asking(phrase: string | undefined, instruction: Instruction): Rule | undefined {
  const found = phrase === undefined ? undefined : targetOf(phrase, { ...instruction, allowed: "" });
  return found && { ...found, response: "ask", statement: `Always ask before ${found.target.doing}` };
}

/** The clause as "never VERB PHRASE", however it is put. */
function forbiddenPhrase(clause: string): string | undefined {
  const never = NEVER.exec(clause);
  if (never?.[0]) return clause.slice(never[0].length);
  const [, banned, , frozen, rest = ""] = BANNED.exec(clause) ?? [];
  if (banned) return `${frozen ? "edit " : ""}${banned}${rest}`;
  const [, subject, verbs, end = ""] = PASSIVE.exec(clause) ?? [];
  if (subject) return `${verbs} ${subject}${end}`;
  const [, thing, place, kept, from] = STAYS_OUT.exec(clause) ?? [];
  if (thing ?? kept)
    return /^(<c\d+>|version control|commit)$/.test(from ?? "")
      ? `commit ${kept}`
      : `put ${thing ?? kept} ${place ?? `in ${from}`}`;
  const [, file, text] = KEEPS.exec(clause) ?? [];
  return file && `remove ${text} from ${file}`;
}

const prohibition: Form = (clause, instruction) => {
  const phrase = forbiddenPhrase(clause);
  if (phrase === undefined) return undefined;
  if (UNASKED.test(phrase)) return asking(phrase.replace(UNASKED, ""), instruction);
  const found = targetOf(phrase.replace(UNREVIEWED, ""), instruction);
  if (!found || !UNREVIEWED.test(phrase)) return found && forbidding(found.target, found.whole);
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

const permission: Form = (clause, instruction) => {
  const only = ONLY_ASKED.exec(clause);
  return asking(
    (ASK_BEFORE.exec(clause) ?? BEFORE_ASK.exec(clause) ?? NEEDS_LEAVE.exec(clause))?.[1] ?? only?.[1] ?? only?.[2],
    instruction,
  );
};

const CONTRAST =
  /^(.+?) (?:, )?(?:(?:and |but )?(?:not|never)|instead of|rather than|in place of|(?<=^(?:\w+ )?(?:prefer|favou?r) .*)(?:over|to)) (?:by |with |via |through |use )?(.+)/;
const IS_ORDER =
  /^(always |only |must |should )*(use|prefer|favou?r|run|call|import|install|configure|write|edit|manage|add|invoke|build|test|format|lint|log|<)|^(this|the) (project|repo|repository) use /;
const CONDITION = /\b(if|when|whenever|where|unless|while|that|which|inside|within|in|on|during)\b/;
const isPlain = onlyWords(
  "always only must should use prefer favor favour import from call write type keyword function method new native modern es module named export syntax strict",
);

/** "Use X, not Y". What X is for may narrow the rule, which matters unless Y has no other use. */
const contrast: Form = (written, instruction) => {
  const clause = withoutManner(written.replace(/^(instead of|rather than) (.+?) , (.+)/, "$3 $1 $2"));
  const [, left = "", right = ""] = CONTRAST.exec(clause) ?? [];
  if (!IS_ORDER.test(left) || /\b(is|do|will|can)\b/.test(left)) return undefined;
  const [good, outer] = scoped(` ${left}`, instruction) ?? [left, {} as Scope];
  const [bad, inner] = scoped(right, instruction) ?? [right, {} as Scope];
  const scope = { ...outer, ...inner };
  const offering = {
    ...instruction,
    allowed: `${good} ${instruction.allowed.replace(/<\w\d+>/g, (mark) => (clause.includes(mark) ? "" : mark))}`,
  };
  const [object = "", purpose] = bad.split(/ (?:, )?(?:for|to) /);
  if (CONDITION.test(`${good} ${purpose}`.replace(/when (you )?(install|add|run)/, ""))) return undefined;
  const sameKind = (kind: string) => good.includes(`<${kind}`) && object.includes(`<${kind}`);
  const command =
    /<[co]|^ ?run/.test(good) && !scope.inside
      ? commandTarget(`${/^ ?run/.test(good) ? "run" : "use"} ${object.replace(/^run /, "")}`, offering)
      : undefined;
  if (command) return forbidding(command);
  const place = sameKind("p") && !/\bimport\b/.test(good) ? placesOf(object, instruction) : undefined;
  if (place?.globs.every((glob) => /\.\w+$/.test(glob)))
    return forbidding(accessing("write", place, instruction.here.folder));
  const needles = needlesIn(object, /\bimport\b/.test(good), instruction);
  const isQualified = purpose !== undefined || !isPlain(good);
  if (!needles?.length || (isQualified && needles.some(({ common }) => common))) return undefined;
  const rule = forbidding(writing(needles, scope, offering));
  return /^ ?(prefer|favou?r)/.test(good) ? { ...rule, response: "warn" } : rule;
};

const convention: Form = (clause, instruction) => {
  const target = conventionTarget(withoutManner(clause), instruction);
  return target && forbidding(target);
};

/** "`X` is only for tests", "use `X` only in `scripts/`". */
const confinement: Form = (clause, instruction) => {
  const [, first, second, place] =
    /^(?:(?:only use|use) (<[tw]\d+>)(?: only)?|(<[tw]\d+>) (?:is only (?:allow|permit)|is (?:allow|permit) only|may only be use)) in (.+)/.exec(
      clause,
    ) ?? [];
  const target =
    place && /\bonly\b/.test(clause)
      ? codeTarget(`use ${first ?? second} outside ${place}`, { ...instruction, allowed: "" })
      : undefined;
  return target && forbidding(target);
};

/** A clause that forbids something, or leaves it to a person. A hedged one only warns. */
export function prohibitionIn(written: string, instruction: Instruction): Rule | undefined {
  const moved = written.replace(/^((?:in|inside|outside|within) [^,]+) , (.+)/, "$2 $1");
  const clause = moved.replace(HEDGE, "");
  const rule = firstOf([permission, prohibition, confinement, contrast, convention], clause, instruction);
  return rule && clause !== moved ? { ...rule, response: "warn" } : rule;
}
