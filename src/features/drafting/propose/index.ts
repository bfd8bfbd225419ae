import type { Condition, Example } from "../../../core/rule/constraint.ts";
import { excerpt } from "../../../core/secrets/redact.ts";
import type { Interpretation, Proposal } from "../proposal.ts";
import { exemptFiles } from "./code.ts";
import { clausesOf, underLabel } from "./english/clauses.ts";
import { Sentence } from "./english/sentence.ts";
import { wordsOf } from "./english/words.ts";
import { gatesIn } from "./gates.ts";
import { NEVER, prohibitionIn } from "./prohibitions.ts";
import type { ClauseRule, Instruction, ProjectOutline } from "./target.ts";

export type { ProjectOutline } from "./target.ts";

/** A longer text is prose, not one instruction. */
const MOST_CHARACTERS = 1_000;
const MOST_PASSES = 4;
/** Without one of these, neither a line nor its heading orders anything that can be checked, so it isn't parsed. */
const CUE =
  /\b(never|n[o']t|no|don|avoid|must|should|always|only|before|after|when(ever)?|once|if|ask|use[sd]?|prefer|instead|rather|forbidden|banned|prohibited|disallowed|limits|immutable|frozen|requires?|needs?|keep|conventional|semantic|commits?|branch(es)?|prs?|pull|pre|run|manage[r]?|protected|refrain|cannot|follow\w*|every|each|named|naming)\b|n['\u2019]t\b|\?|[\u274c\u26d4]|\ud83d\udeab/i;
const CROSSED = /^[\s*_]*(?:[\u274c\u26d4\u2717\u2718]|\ud83d\udeab)/;
const DEMANDS =
  /\b(never|do not|must|should|avoid|always|prefer|forbid|ban|only|no|not|require|need|have to)\b|^(use|keep|write|add|put|name|update|make|follow|include|document|handle|remove|validate)\b/;
/** Topics that a reviewer could check in a change or a command. */
const CHECKABLE_TOPIC =
  /<\w\d+>|\b(code|file|function|class|type|test|comment|doc|documentation|import|dependency|error|log|commit|pr|api|component|variables?|name|naming|module|secret|migration|method|query|queries|schema|string|strings|endpoints?|branch)\b/;
const EXCEPTION =
  /^(unless|except|only (if|when)|however|if(?! (you|it) (need|must|fail)))\b|(^|\b(the|one|only|sole) )exceptions?\b|\ban exception (is|to|for)\b/;
const PERMISSION =
  /\b(not apply|exempt|is (fine|ok|okay|allow|acceptable) (in|for|when|if|on)|may (go|use|push|commit))\b/;

const FOREIGN_WORDS =
  /(?<![\w.-])(nunca|siempre|sempre|usar?|antes|depois|jamais|toujours|pas|avec|avant|nicht|niemals|immer|und|kein\w*|nooit|niet|el|los|para|sem|les|des|der|das|que)(?![\w-]|\.\w)/gi;

/** Whether the prose is mostly in another script, or has at least two small words of a neighbouring language. */
function isForeign(text: string): boolean {
  const prose = text.replace(/`[^`]*`|\S*[/@]\S*/g, "");
  const foreign = prose.match(/(?![A-Za-z])\p{L}/gu)?.length ?? 0;
  return foreign * 4 > prose.replace(/\P{L}/gu, "").length || (prose.match(FOREIGN_WORDS)?.length ?? 0) > 1;
}

/** The clause under its headings; undefined if they leave its meaning in doubt. */
function inContext(clause: string, leads: string[]): string | undefined {
  return leads.reduceRight<string | undefined>((text, lead, index) => {
    const labelled = text === undefined ? undefined : underLabel(lead, text);
    // What is nested in an item of a "Never" list explains it, or says what to do instead.
    const isRemark = leads.slice(index + 1).some((item) => item.includes("<") || wordsOf(item).length > 3);
    if (isRemark && labelled !== text && labelled?.startsWith("never ")) return undefined;
    // "Never push" means the same under "Before committing", but "run X" doesn't.
    const isTimeless = text !== undefined && NEVER.test(text) && /^(before|after)\b/.test(lead);
    return isTimeless ? text : labelled;
  }, clause);
}

/** The marks (such as `<c0>`) of the literals that the instruction names without forbidding them. */
function allowedIn(clauses: string[]): string {
  const offers = clauses.filter((clause) =>
    /^(always |only |just )?(use|run|prefer|call|instead|try|go through|import)\b|\b(instead|is (fine|ok|okay|allow))$/.test(
      clause,
    ),
  );
  return offers.map((clause) => clause.replace(/ (not|never|instead of|rather than|over) .*/, "")).join(" ");
}

/** A rule from a sub-folder's file holds in that folder: for a commit or a finish, when files there have changed. */
function inFolder(proposal: Proposal, folder: string): Proposal {
  const below = (globs?: string[]) =>
    globs?.map((glob) => glob.replace(/^(!?)(\*\*\/|(?=[^/]*\/?$))/, (_, not) => `${not}${folder}/**/`)) ?? [
      `/${folder}/`,
    ];
  const byChange = ({ finish, run }: Condition) =>
    finish || (proposal.require && run?.every((each) => /^(git|gh) /.test(each)));
  // A condition has only one `in` and one `changed` list, so the rule's own globs get the folder as a prefix.
  const when = proposal.when.map(
    (each): Condition => (byChange(each) ? { ...each, changed: below(each.changed) } : { ...each, in: below(each.in) }),
  );
  const isByChange = proposal.when.some(byChange);
  const moved = (example: Example): Example =>
    example.run === undefined
      ? example
      : {
          ...example,
          given: { ...(isByChange ? { changed: [`${folder}/example.ts`] } : { in: folder }), ...example.given },
        };
  const { stop, pass } = proposal.examples;
  const [first] = stop;
  const outside = first?.run === undefined ? [] : [{ run: first.run }];
  return {
    ...proposal,
    when,
    statement: `${proposal.statement} (in ${folder}/)`,
    examples: { stop: stop.map(moved), pass: [...pass.map(moved), ...outside] },
  };
}

function proposalOf(
  { target, statement, response, require }: ClauseRule,
  text: string,
  { folder }: ProjectOutline,
): Proposal {
  const proposal: Proposal = {
    statement,
    advice: `The instruction is: ${excerpt(text.replace(/(`[^`]*`)|\*\*/g, "$1"), 400)}`,
    response,
    when: target.when,
    unless: target.unless,
    require,
    examples: { stop: target.stop, pass: target.pass.slice(0, MOST_PASSES) },
  };
  return folder ? inFolder(proposal, folder) : proposal;
}

/**
 * The built-in proposer. It knows the common forms of instruction, and proposes nothing when a word may narrow one.
 *
 * @example
 * readInstruction("Use `pnpm`, not `npm`", here); // { kind: "checkable", proposals: [{ when: [{ run: ["npm"] }], … }] }
 */
export function readInstruction(text: string, here: ProjectOutline): Interpretation {
  if (text.length > MOST_CHARACTERS) return { kind: "guidance", why: "it is too long to be one instruction" };
  if (!CUE.test(text) && !here.leads?.some((lead) => CUE.test(lead))) return { kind: "guidance" };
  if (isForeign(text)) return { kind: "guidance", why: "it isn't in English" };
  const written = [...(here.leads ?? []), ...(CROSSED.test(text) ? ["never"] : [])].filter((lead) => lead.length < 200);
  // One sentence, so that the marks of a heading such as "After editing `schema.prisma`" mean the same below it.
  const sentence = new Sentence([...written, text.replace(/(?<=\S)\s*[\u2705\u2713\u2714]/g, "; use ")].join(" ||| "));
  const leads = sentence.text.split(/ ?\|\|\| ?/);
  const own = clausesOf(leads.splice(written.length).join(" "));
  // A "Never" heading applies only to the first clause, and a conditional heading to all of them.
  const conditions = leads.filter((lead) => /^(when|if|in|for|during|on|only)\b/.test(lead));
  const clauses = own.map((clause, index) => inContext(clause, index === 0 ? leads : conditions));
  const instruction: Instruction = {
    sentence,
    here,
    earlier: [],
    allowed: allowedIn(clauses.flatMap((each) => each ?? [])),
  };
  const found = clauses.map((clause, index) => {
    instruction.earlier = own.slice(0, index);
    if (clause === undefined) return [];
    const gates = gatesIn(clause, instruction);
    return gates.length > 0 ? gates : [prohibitionIn(clause, instruction) ?? []].flat();
  });
  const unread = own.filter((_, index) => found[index]?.length === 0);
  const rules = found.flat();
  // An exception that wasn't understood would make the rule stop what the person allows.
  const excepts = (clause: string) =>
    (EXCEPTION.test(clause) && !/^(use|run|ask)/.test(clause)) ||
    (PERMISSION.test(clause) && !/<[cotw]/.test(clause) && !exemptFiles(instruction));
  if (rules.length > 0 && !unread.some(excepts)) {
    const partly =
      rules.some(({ whole }) => !whole) ||
      unread.some((clause) => /^(never|do not|no(?! exception)|avoid)\b|\bmust\b/.test(clause));
    // "Push to main" would mislead without the "Never" above it.
    const lead = here.leads?.findLast((_, index) => underLabel(leads[index] ?? "", own[0] ?? "") !== own[0]);
    const quote = lead ? `${lead.replace(/^[*_]+|[\s*_:]+$/g, "")}: ${text}` : text;
    return { kind: "checkable", partly, quote, proposals: rules.map((rule) => proposalOf(rule, quote, here)) };
  }
  const { missing } = instruction;
  if (missing) return { kind: "guidance", missing, why: `no command for "${missing}" was found in the project` };
  return {
    kind: clauses.some((clause) => clause && DEMANDS.test(clause) && CHECKABLE_TOPIC.test(clause))
      ? "judge"
      : "guidance",
  };
}
