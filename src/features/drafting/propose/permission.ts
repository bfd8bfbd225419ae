import type { ClauseReader, ClauseRule, Instruction } from "./target.ts";
import { targetOf } from "./targets.ts";

const PERSON =
  "(?:me|us|the user|user|users|a human|human|the maintainers?|a maintainer|maintainers?|the owner|someone|the developer|the team)";
const APPROVAL = `(?:(?:an? |the |my |explicit |express |prior |direct |clear |written |${PERSON} )*(?:approval|permission|confirmation|consent|sign-off|go-ahead|ok|discussion|instructions?|request|authori[sz]ation)(?: (?:from|of|by) ${PERSON})?)`;
const ASKING = `(?:(?:ask|check with|confirm with|consult|discuss(?:ing)?(?: it)?(?: with)?|confirm|check in with)(?: ${PERSON})?(?: for ${APPROVAL})?|(?:get|getting|obtain|wait for|request|seek|require|need) ${APPROVAL})`;
const ASKED = `(?:(?:you is |someone |you have been |it is |being |i |${PERSON} |have |explicitly |specifically |expressly |directly |clearly |otherwise )*(?:ask|request|instruct|tell|tells|say|approve|confirm|allow|permit|authori[sz]e[sd]?|direct(?:ed|s)?)(?: (?:you|to|for|it|so|do|one|that|otherwise|explicitly|by|first|them|build|test|or|${PERSON}))*)`;
const ASK_BEFORE = new RegExp(`^(?:always |must |stop and )*${ASKING}(?: first)? before (?:you )?(.+)`);
const BEFORE_ASK = new RegExp(`^before (?:you )?(.+?) , (?:always |must |stop and )*${ASKING}(?: first)?$`);
const NEEDS_APPROVAL = new RegExp(`^(.+?) (?:always )?(?:require|need) ${APPROVAL}(?: first)?$`);
const ONLY_ASKED = new RegExp(
  `^(?:only (.+?)|(.+?) only) (?:(?:when|if|after|once) ${ASKED}|(?:with|after|on|upon) ${APPROVAL})$`,
);
export const UNASKED = new RegExp(
  ` (?:, )?(?:without (?:first )?(?:${ASKING}|${ASKED}|${APPROVAL})|(?:unless|until|except when) (?:${ASKED}|(?:you have|given|with) ${APPROVAL})|unasked|unprompted)(?: first| in (?:this|the current|the same) \\w+)?$`,
);

export function asking(phrase: string | undefined, instruction: Instruction): ClauseRule | undefined {
  const found = phrase === undefined ? undefined : targetOf(phrase, { ...instruction, allowed: "" });
  return found && { ...found, response: "ask", statement: `Ask before ${found.target.doing}` };
}

/** "Ask before X", "X needs approval", "only X when asked". */
export const permission: ClauseReader = (clause, instruction) => {
  const only = ONLY_ASKED.exec(clause);
  return asking(
    (ASK_BEFORE.exec(clause) ?? BEFORE_ASK.exec(clause) ?? NEEDS_APPROVAL.exec(clause))?.[1] ?? only?.[1] ?? only?.[2],
    instruction,
  );
};
