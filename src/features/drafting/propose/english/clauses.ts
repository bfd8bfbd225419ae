import { onlyWords } from "./words.ts";

const isList = onlyWords("ie for example");
const EMPHASIS =
  /^(very )?(important|critical|note|rule|warning|caution|mandatory|require|remember|reminder|hard rule|always|must|do)( do| rule)?$/;
const NEVER =
  /^(strictly |absolutely )?(never( ever)?( do| to be (run|use))?( this| these)?|do not( do)?( this| these)?|don'?ts|must not|avoid|forbid|prohibit|ban|disallow|not allow|what not to do|what to avoid|things to avoid|things you must not do)( (action|actions|command|operations|patterns|practices|list))?$/;
const KEEP_OUT =
  /^(off limits|read only( file| directory| folder)?|protected (file|paths|directory)|(file|directory) (you )?(must |should )?(not|never) (to )?(edit|modify|touch))$/;
const ASK =
  /^(always )?((forbid|never|not allow) without .*(approval|permission|confirmation|ask( first)?)|ask( me| the user)? first|ask before( doing)?|(require|need) (explicit )?(user |human )?(approval|permission|confirmation)( first)?)$/;
/** What is said under these holds only sometimes, or is shown as a mistake. */
const CONDITIONAL = /^(when|whenever|if|unless|during|while|before|after|once|in|inside|outside|for|on|only)\b/;
const ANY_TIME =
  /^(when|while|for|in|on) (you )?(make |write |work (on|in|with) |edit |do )?(any |all |this |the |a |every )?(new )?(code|change|commit|pr|project|repo|repository|codebase|general|(ai |coding )?(agent|assistants?)|claude( code)?|contributing|<c\d+>)$/;
const SHOWN_AS_MISTAKE =
  /\b(bad|wrong|incorrect|examples?|anti-?patterns?|mistakes?|deprecated|legacy|troubleshooting|changelog|history)\b/;
/** What is said under these is for one of an agent's roles. */
const ROLE = /\b((plan|planning|ask|review|research|architect|read only) mode|reviewer|planner)\b/;
/** "These are forbidden across the repo", "the following need approval". */
const LIST_LEAD =
  /^(?:these|the following)(?: \w+)?? (?:is )?(?:explicitly |strictly )?(?=forbid|prohibit|ban|not allow|require|need)| (?:across|in|throughout) (?:the|this) (?:repo|repository|project|codebase)$/g;
const PURE_LEAD =
  /^(never|do not|must not) (use|run|edit|modify|touch|change|commit|read|delete|import)( (any of )?(these|the following)( \w+)?)?$/;
const CONTRAST = /\b(instead|rather than|not|never|no|avoid|always|prefer|only|must)\b/;

/**
 * A clause as it reads under a heading or label such as "Never" or "Before committing".
 * Undefined if the label leaves its meaning in doubt.
 */
export function underLabel(label: string, clause: string): string | undefined {
  const lead = label
    .replace(/\([^)]*\)|^\W*\d*\W*|[^\w>]+$/g, "")
    .replace(/^(you|agent|claude|mandatory(?= before)|require(?= before)) /, "")
    .replace(LIST_LEAD, "")
    .trim();
  const isOwnMood = /^(never|do not|no|avoid)\b/.test(clause);
  const prefixed = (prefix: string) => (isOwnMood ? clause : CONTRAST.test(clause) ? undefined : `${prefix} ${clause}`);
  if (NEVER.test(lead)) return prefixed("never");
  if (KEEP_OUT.test(lead)) return prefixed("never edit");
  if (PURE_LEAD.test(lead)) return prefixed(lead.replace(/ (any of )?(these|the following).*/, ""));
  if (ASK.test(lead)) return prefixed("ask before")?.replace("before before", "before");
  if (/^package (manager|management)$/.test(lead) && /^<c\d+>$/.test(clause)) return `use ${clause}`;
  if (EMPHASIS.test(lead) || ANY_TIME.test(lead)) return clause;
  if (/^pre-?(commit|push|pr)( check| checklist)?$/.test(lead))
    return `before ${lead.replace(/^pre-?| .*/g, "")} , ${clause}`;
  if (CONDITIONAL.test(lead)) return `${lead.replace(/ (,|always|you must).*| (checklist|check)$/, "")} , ${clause}`;
  return ROLE.test(lead) || (SHOWN_AS_MISTAKE.test(lead) && !isOwnMood) ? undefined : clause;
}

const OPENER =
  /^((please|also|and|but|so|then|just|therefore|thus|you|we|((ai |coding )?agent|claude|the (agent|ai|assistant))(?= (must|should|may|can|never|do|is not allow))|remember to|make sure to|be sure to|,|\d+|\[ ?x? ?\]) )+/;
const REASON =
  / (, )?(because|since|as (it|this|that|they|these)|so that|so (it|the|we|you)|otherwise|or (it|you) |(?<!have |need )to (avoid|prevent|ensure|keep|catch|make sure|verify|confirm))\b.*| , (which|as(?! in)|it|they|so(?! [a-z ]*(never|do not))) .*/;
/** A reason in the middle of an order: "run X to verify before pushing". */
const AIM = /(?<=>) to (verify|confirm|check|catch|make sure|ensure)\b[^,<]*?(?= before )/;
const BREAK =
  / [.;!] | , (?:and |but |so )?(?=never \w|do not |no <|(?<=only , )no |always |use |run <|ask )| (?:and|but) (?=never |do not |always )|(?<=(?:instead of|rather than) <\w\d+>) , (?:and )?(?=<\w\d+> (?:instead of|rather than))| , so (?=never (?:edit|change|touch|modify)|do not (?:edit|change|touch|modify)|rebuild|regenerate|update|read|keep|avoid)/;
const STARTS_CLAUSE =
  /^(when|whenever|if|unless|before|after|once|in|inside|outside|for|on|during|while|until|instead of|rather than)\b[^,]*$/;

/** Puts back together what belongs together: "after a change , run X", and "use X , never Y". */
function sentences(text: string): string[] {
  const parts: string[] = [];
  let rest = text;
  for (let found = BREAK.exec(rest), from = 0; found; found = BREAK.exec(rest.slice(from))) {
    const [end, next] = [from + found.index, from + found.index + found[0].length];
    const isComma = !/[.;!]/.test(found[0]);
    const isContrast = /^never (by|with|via|through|from|in|plain|bare|raw) /.test(rest.slice(next));
    if (isComma && (isContrast || STARTS_CLAUSE.test(rest.slice(0, end).replace(OPENER, "")))) {
      from = next;
      continue;
    }
    parts.push(rest.slice(0, end));
    [rest, from] = [rest.slice(next), 0];
  }
  return [...parts, rest];
}

/** "Label: clause", or a clause that ends in the list of what it means. */
function withoutColon(sentence: string): string[] {
  const [, label, rest] = /^(.*?) : (.+)/.exec(sentence) ?? [];
  if (label === undefined || rest === undefined) return [sentence.replace(/ :$/, "")];
  if (NEVER.test(rest) && label.includes("<")) return [`never ${label}`];
  const labelled = underLabel(label, rest);
  if (labelled === undefined) return [`unclear ${rest}`];
  if (labelled !== rest) return withoutColon(labelled);
  return isList(rest) && label.includes(" ") ? [`${label} ${rest}`] : [label, ...withoutColon(rest)];
}

/** In brackets, "no Docker" describes the thing before it and forbids nothing. */
const asRemark = (remark: string) => remark.replace(/^no /, "without ");

/** The clauses of a sentence's text, each without its reasons. A remark in brackets follows its clause. */
export function clausesOf(text: string): string[] {
  const question = text.replace(/(^|[.;!] )([^.;!?]+) \? (?=\w)/g, "$1if $2 , ");
  const remarks: string[] = [];
  const flat = question.replace(/ ?\( ([^()]*?) ?\)/g, (_, inside: string) => {
    if (isList(inside) || /^(except|unless|not|never|outside|or) /.test(inside))
      return ` ${/^n/.test(inside) ? ", " : ""}${inside}`;
    return ` [${remarks.push(inside) - 1}]`;
  });
  return sentences(`${flat} `)
    .flatMap((sentence) => [
      sentence.replace(/ \[\d+\]/g, ""),
      ...[...sentence.matchAll(/\[(\d+)\]/g)].flatMap(([, index]) => remarks[Number(index)] ?? []).map(asRemark),
    ])
    .flatMap((sentence) => withoutColon(sentence.replace(/[ .;!,]+$/, "")))
    .map((clause) => clause.replace(OPENER, "").replace(AIM, "").replace(REASON, "").trim())
    .filter(Boolean);
}
