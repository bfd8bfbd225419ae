import { after, before } from "./gates.ts";
import type { ClauseRule, Instruction } from "./target.ts";

const HEDGED =
  /\b(may|might|can(?! take)|could|try|consider|optional|optionally|usually|as need|no need|not need|not have to|skip|unless|except|error|fail(?! on)|missing|want|only if|only when|automatically|hook|husky|lefthook)\b/;
/** The command is forbidden or merely allowed, something else runs it, or it is for some changes alone. */
const NOT_OWED =
  /^(never|do not|avoid)\b(?!.*\b(until|without|before)\b)|, (never|do not|avoid) [^,]*<c|\bonly (run|after change)\b|(\bci|>) run <c|\b(commit|push) (?!your|the|any|all|code)[a-z]+ change\b/;
const CHANGE = /\b(change|edit|modify|modification|touch)\b|\bupdate <p/;
const FOLLOWS =
  /\b(after|afterwards|when|whenever|if|once|follow|means|call for|then|need|must|require|have to|always|regenerate|rebuild|rerun)\b/;
/** A change of any code, not of one kind that only a reader can tell. */
const ANY_CHANGE =
  /(^|, |\b(any|every|each|all|after|follow|your|make) )(code |source )?(change|edit)\b(?= [,:]| (you|must|need|require|should|run|is|and|with|before|always|have)\b| ?$)|\b(change|edit|modify|touch) (any |the )?(code|anything|source)\b/;
const MOMENTS: [RegExp, string][] = [
  [/\bcommit\b(?! (message|hook|subject))/, "commit"],
  [/\bpush\b/, "push"],
  [/\bpr\b/, "open pr"],
  [/\b(finish|done|complete|hand back|close)\b/, "finish"],
];
const PRECEDES = /\b(before|first|until|only (once|after)|need an? pass|gate|then (commit|push)|without|precede)\b/;
const COMMANDS = /<c\d+>(?: (?:,|and|, and|or|then|and then|, then) (?:run )?<c\d+>)*/;

/**
 * "Run X before Y" or "after changing P, run X" in a sentence that no form fits: one command, one moment or set of
 * paths, and a word that puts them in order.
 */
export function cuedGates(clauses: string[], instruction: Instruction): ClauseRule[] {
  const at = clauses.findIndex((clause) => clause.includes("<c"));
  // A command after a colon, or after "Format before every commit.", belongs to the clause before.
  const own =
    `${clauses[at]?.startsWith("<c") || (/^run /.test(clauses[at] ?? "") && /^\w+ before (every|each|you|commit|push)/.test(clauses[at - 1] ?? "")) ? `${clauses[at - 1] ?? ""} ` : ""}${clauses[at] ?? ""}`.trim();
  const commands = COMMANDS.exec(own)?.[0] ?? "";
  const isWhole = instruction.sentence
    .literalsIn(commands)
    .every((command) => /[ /]/.test(command) && !/^(git (commit|push)|gh pr create)/.test(command));
  if (!commands || !isWhole || HEDGED.test(own.replace(/ , or .*/, "")) || NOT_OWED.test(own)) return [];
  const [folder = ""] = new RegExp(`(?<=${commands}) (in|from) <p\\d+>`).exec(own) ?? [];
  const step = `run ${commands.replace(/(and |, )?then (run )?|(?<= )run /g, (each) => (each.includes("then") ? "and " : ""))}${folder}`;
  const rest = own
    .replace(new RegExp(`${commands}( (in|from) <p\\d+>)?`), "")
    .replace(/ , (so|or|to) .*|^run +to (?!.*\b(before|after|when|whenever|if)\b).*/, "");
  const moments = MOMENTS.filter(([words]) => words.test(rest.replace(/^.*\b(before|first ,)(?= )/, ""))).map(
    ([, moment]) => moment,
  );
  const isConditional = /^(if|when|for|where)\b(?! (you )?(open|create) an? pr| open)/.test(own);
  if (PRECEDES.test(rest) && moments.length > 0 && !isConditional && !rest.includes("<p"))
    return before(moments.join(" or "), step, instruction);
  // "Types live in `P`. After changing them, run `X`."
  const context = /\b(change|edit|modify|touch) (it|them|these|those|one|any of them)\b/.test(rest)
    ? `${clauses[at - 1]} ${rest}`
    : rest;
  const paths = context
    .replace(/\b(regenerate|rebuild|refresh|generate|commit|from|at) (the )?<p\d+>/g, "")
    .match(/<p\d+>/g);
  const isNarrow =
    /\b(add|new|remove|rename)\b/.test(rest) ||
    (/\b(is|be) generate|^(never|do not)/.test(context) && !/\bafter\b/.test(rest));
  if (!CHANGE.test(rest) || !FOLLOWS.test(rest) || isNarrow) return [];
  if (paths) return after(`change ${paths.join(" or ")}`, step, instruction);
  return ANY_CHANGE.test(rest) ? after("change code", step, instruction) : [];
}
