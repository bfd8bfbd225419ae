import { actTarget, branchTarget } from "./acts.ts";
import { codeTarget } from "./code.ts";
import { commandTarget, toolTarget } from "./commands.ts";
import { secretsTarget } from "./conventions/secrets.ts";
import { fileTarget } from "./files.ts";
import { firstOf, type Instruction, merged, type PhraseTarget } from "./target.ts";

/** Words of emphasis, which leave the action as it is. */
const MANNER =
  /\b(directly|manually|by hand|straight|yourself|automatically|proactively|blindly|ever|at all( costs)?|anymore|here|(?<!code )anywhere(?! (outside|except|in|other))|in any way|for any reason|under any circumstances|on your own( initiative)?|(in|on|for) (this|the) (project|repo|repository|monorepo|workspace|machine)(?! root)|attempt to|try to|instead(?! of))(?![\w-])/g;
const LIST = / (?:, )?(?:or|and|nor) | , /;
const VERB = /^(run|use|edit|modify|change|touch|commit|stage|read|add|create|delete|import|execute|call)\b/;
/** A phrase that ends in one of these may narrow every item of its list. */
const NARROWS =
  /\b(in|inside|into|under|outside|at|on|to|for|from|with|when|if|unless|until|that|which|during|against|without|before|after|while|where|except)\b/;

/** "commit build output (`dist/`)", "run interactive commands such as `X`". */
const EXEMPLIFIED =
  /^(\w+) ((?:(?:[a-z-]+|<c\d+>) ){1,4}?)(?:, )?((?:such as|like|eg|for example)(?: ,)? )?((<\w\d+>)(?: (?:,|or|and|, or|, and) <\w\d+>)*)(?: , etc)?$/;

const FORMS = [branchTarget, actTarget, toolTarget, commandTarget, fileTarget, secretsTarget, codeTarget];

/** The examples that a phrase gives for a kind of thing. */
function examplesOf(phrase: string, instruction: Instruction): PhraseTarget | undefined {
  const [, verb, kind = "", cue, marks, first] = EXEMPLIFIED.exec(phrase) ?? [];
  if (!marks || NARROWS.test(kind) || !(cue || instruction.sentence.text.includes(`( ${first}`))) return undefined;
  return firstOf(FORMS, `${verb === "start" ? "run" : verb} ${marks}`, instruction);
}

export function withoutManner(phrase: string): string {
  return phrase
    .replace(MANNER, "")
    .replace(/\s+/g, " ")
    .replace(/^[ ,]+|[ ,]+$/g, "");
}

/** The actions that a verb phrase names, and whether that is all of them. Undefined when in doubt. */
export function targetOf(
  written: string,
  instruction: Instruction,
): { target: PhraseTarget; whole: boolean } | undefined {
  // "When committing" doesn't narrow a rule about commits.
  const phrase = withoutManner(written).replace(
    /^(any|all) (?=change|edit|new)|(?<=<o\d+>) (when|while|on|for|with) (you )?(commit|push)( (or|and) (commit|push))?$/g,
    "",
  );
  const single = firstOf(FORMS, phrase, instruction);
  if (single) return { target: single, whole: true };
  const shown = examplesOf(phrase, instruction);
  if (shown) return { target: shown, whole: false };
  const items = phrase.split(LIST).map((item) => item.replace(/^no /, "use "));
  if (items.length < 2) return undefined;
  // An item without a verb has the one before it.
  let verb = "";
  const found = items.map((item) => {
    const own = VERB.exec(item)?.[0];
    const target =
      firstOf(FORMS, own || !verb ? item : `${verb} ${item}`, instruction) ??
      (own ? undefined : firstOf([actTarget], item, instruction));
    verb = own ?? verb;
    return target;
  });
  const whole = !found.includes(undefined);
  const last = items.at(-1) ?? "";
  const isBare = (item: string) => /^(force )?\w+$/.test(item);
  // In "X or Y in tests" and "commit or share secrets", the end belongs to every item.
  const standAlone = whole && items.slice(0, -1).every((item) => VERB.test(item) && !isBare(item));
  const sharesEnd =
    NARROWS.test(last) ||
    (!found.at(-1) && /> \w/.test(last)) ||
    (!whole && items.some((item, index) => isBare(item) && found[index]) && !items.every(isBare));
  // In "X in tests, such as A or B", and in "mix A and B", the later items are part of the first.
  const [first = ""] = items;
  const sharesStart =
    !found[0] &&
    !items.slice(1).some((item) => VERB.test(item)) &&
    (NARROWS.test(first) || (first.includes("<") && !VERB.test(first)));
  if ((sharesEnd && !standAlone) || sharesStart) return undefined;
  const target = merged(found.flatMap((each) => each ?? []));
  return target && { target, whole };
}
