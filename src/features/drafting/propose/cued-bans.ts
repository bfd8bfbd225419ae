import { type TextScope, writing } from "./code.ts";
import { commandTarget } from "./commands.ts";
import { onlyWords } from "./english/words.ts";
import { needleOf } from "./needles.ts";
import { type FileSelection, placesOf } from "./places.ts";
import { type ClauseRule, forbidding, type Instruction, merged } from "./target.ts";
import { withoutManner } from "./targets.ts";

const MARKS = String.raw`<[cotw]\d+>(?: (?:,|/|or|and|nor|, or|, and) (?:the |an? )?<[cotw]\d+>)*`;
const CUE = String.raw`\b(?:never|not|no|avoid|instead of|rather than|in place of|rejects?|(?<=\b(?:use|prefer|favou?r|pick|choose) .*)over)`;
const AFTER_CUE = new RegExp(`${CUE} ((?:(?!${CUE.slice(2)} )[a-z\\d-]+ ){0,6}?)(${MARKS})(.*)`, "g");
const CONDEMNED = new RegExp(
  `^(?:the |an? |bare |plain )?(${MARKS})(?: [a-z]+)? is (?:\\w+ and (?:is )?)?(?:ban|forbid|prohibit|obsolete|deprecated$|wrong$|off the table|out$|(?:not|never) (?:allow|to be use|left|use)|have no place)`,
);
const BY_PRONOUN = /\b(?:never|do not|avoid) (?:use|run|call|import) (?:it|them|either)$/;
/** Only these may stand between the cue and the thing: "never cancel `X`" and "never bypass `X`" ask for X. */
const isUse = onlyWords(
  "use call run invoke execute import add write introduce leave throw raise reach for rely on from by with via through raw bare plain direct legacy old deprecated built-in native global standard stdlib system manual new more",
);
/** "silence the linter with", "inline imports such as". */
const MEANS = /^((?:[a-z-]+ ){1,4})(with|via|use|by (call|run|add)|like|such as|as in|eg|old|legacy) (an? |the )?$/;
/** Before such a means, these turn the ban round, or make it about something else. */
const TURNS =
  /\b(remove|delete|drop|forget|change|omit|without|before|after|for|in|if|when|worry|edit|modify|only|unless|until|confuse|mix|combine|replace|compare|interfere|conflict|mess|is|be|of|on|to)\b/;
/** What may follow the thing: a word for its kind, or a new clause. Anything else may narrow the ban. */
const ENDS =
  /^( (command|script|call|statement|block|chain|helpers?|function|method|class|type|tag|element|import|entry|plugins?|api|annotation|decorator|macro|comment|directive|attribute|loops?|syntax|pattern|workflow))?( , (?!when|if|unless|except|but|for|to|in|before|after)|$)/;
const CONDITIONAL =
  /^(when|whenever|if|where|wherever|in|inside|for|on|unless|while|during|once|after|before|try|consider|there|it|this)\b|\b(may|might|can|could|usually|generally|sometimes|optional)\b/;
const ORDER =
  /^(always |only )*(use|prefer|import|call|write|run|go|pick|choose|get|create|wait|lock|load)\b|^\w+ [\w ]*\b(with|use|via) <\w\d+> $/;
/** A name that stands for one thing wherever it is written: a call, a member, a directive. */
const SPECIFIC = /[(:@#![]|\w\.|[a-z][A-Z]|[a-z]_[a-z]{2}|^[A-Z]+ \w|-\w+$/;

/** Where the sentence says that the ban holds. Undefined if it names a place that isn't understood. */
function scopeIn(clause: string, tail: string, instruction: Instruction): TextScope | undefined {
  const named = /^ (?:[a-z]+ )?(?:in|inside|from) (?:new |our |your )?(.+?)(?: ,.*)?$/.exec(tail)?.[1];
  const subject = /^(?:so )?(.+?) (?:must|should|do|never|is|wait|use)\b/.exec(clause)?.[1];
  const earlier = /\btest\b/.test(`${instruction.earlier.at(-1)} ${clause}`) ? "test" : undefined;
  const place = (phrase: string | undefined): FileSelection | undefined =>
    phrase ? placesOf(phrase === "them" ? (earlier ?? "") : phrase, instruction) : undefined;
  if (named !== undefined) return place(named) && { inside: place(named) };
  if (!ENDS.test(tail)) return undefined;
  const own = subject?.includes("<") && !subject.includes("<p") ? undefined : place(subject);
  return { inside: own ?? place(/\btest\b/.test(clause) ? "test" : undefined) };
}

function ban(marks: string, scope: TextScope, instruction: Instruction): ClauseRule | undefined {
  const { sentence } = instruction;
  // All else that the instruction names is what it wants instead.
  const others = sentence.text.match(/<[cotw]\d+>/g)?.filter((mark) => !marks.includes(mark)) ?? [];
  const offering = {
    ...instruction,
    allowed: instruction.allowed.replace(/<\w\d+>/g, (mark) => (others.includes(mark) ? mark : "")),
  };
  const commands = marks.match(/<c\d+>/g)?.filter((mark) => sentence.literalsIn(mark)[0]?.includes(" ")) ?? [];
  const wanted = sentence.literalsIn(others.join(), "t");
  const needles = sentence.literalsIn(marks, "tw").flatMap((literal) => {
    const needle = needleOf(literal, false, wanted);
    return needle && !needle.common && (needle.files || SPECIFIC.test(literal)) ? needle : [];
  });
  const target = merged([
    ...(commands.length > 0 && !scope.inside
      ? [commandTarget(`run ${commands.join(" or ")}`, offering) ?? []].flat()
      : []),
    ...(needles.length > 0 ? [writing(needles, scope, offering)] : []),
  ]);
  return target && forbidding(target, false);
}

/**
 * A ban in a clause that no form fits. It goes by the nearest cue, so it takes only commands and names that are
 * specific enough to have no other use, and gives up at any word that may turn or narrow the ban.
 */
export function cuedBan(written: string, instruction: Instruction): ClauseRule | undefined {
  const clause = withoutManner(written);
  if (CONDITIONAL.test(clause.replace(/^for \w+ (it is |, )?(?=always <)/, ""))) return undefined;
  const previous = instruction.earlier.at(-1) ?? "";
  const referred = BY_PRONOUN.test(clause)
    ? new RegExp(`^(?:[a-z-]+ ){0,3}(${MARKS})`).exec(clause.includes("<") ? clause : previous)?.[1]
    : undefined;
  const condemned = CONDEMNED.exec(clause);
  // That something is deprecated orders nothing, unless its successor is named.
  const subject =
    referred ?? (/(deprecated|wrong)$/.test(clause) && !instruction.allowed.includes("<") ? undefined : condemned?.[1]);
  const scope =
    subject &&
    scopeIn(
      clause.replace(/^.* , so /, ""),
      condemned ? clause.slice(condemned[0].length).replace(/^ (behind|,|<).*/, "") : "",
      instruction,
    );
  if (subject) return scope ? ban(subject, scope, instruction) : undefined;
  for (const found of clause.matchAll(AFTER_CUE)) {
    const [, between = "", marks = "", tail = ""] = found;
    // "Sizes are `A`, not `B`" is about sizes alone, unlike an order.
    const head = clause.slice(0, found.index);
    const isOfSome = head.includes("<") && !/^never|^rejects?/.test(found[0]) && !ORDER.test(head);
    const means = MEANS.exec(between)?.[1];
    const isUsed = (isUse(between) && !/^(for|on) /.test(between)) || (means !== undefined && !TURNS.test(means));
    // "CI doesn't run `X`" describes, and "use `A` in CI, not `X`" has a condition.
    const isElsewhere =
      /> (in|on|for|when|if) |^(never|do not) [^,]+$/.test(head) ||
      (marks.includes("<c") && /^(run|call|use|invoke|execute) /.test(between) && /\w $/.test(head) && head !== "do ");
    const where = isOfSome || isElsewhere || !isUsed ? undefined : scopeIn(clause, tail, instruction);
    const rule = where && ban(marks, where, instruction);
    if (rule) return rule;
  }
  return undefined;
}
