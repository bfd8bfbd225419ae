import type { Condition, Example } from "../../../core/rule/constraint.ts";
import { actTarget, branchTarget } from "./acts.ts";
import { commandTarget, running } from "./commands.ts";
import { onlyWords } from "./english/words.ts";
import { fileTarget } from "./files.ts";
import { DOCS, type FileSelection, fileIn, NOT_DOCS, placesOf } from "./places.ts";
import { once, type RequiredStep, stepsOf } from "./steps.ts";
import { type ClauseRule, firstOf, type Instruction, merged, type PhraseTarget } from "./target.ts";
import { withoutManner } from "./targets.ts";

const hasOnlyFinishWords = onlyWords(
  "you it close closing task work change turn session job is be to as done finish complete completion completing end hand back off over wrap up mark declare report consider considering call claim claiming say stop stopping return returning finalizing concluding success ready feature implementation",
);
const FINISH =
  /\b(close|closing|done|finish|complete|completion|completing|end|hand|wrap|stop|stopping|finalizing|concluding|success)\b/;
const EDITING =
  /^(?:(?:start|begin|beginning)(?: any| a| to)?(?: work| task| coding)?|coding|(?:your|the) first (?:change|edit)|acting|proceeding|do anything(?: else)?|any(?:thing)?(?: other| else)?(?: work(?: begins| start)?)?|(?:make|do) (?:any )?(?:code )?(?:change|edit|work)(?: (?:to|in) (.+))?|(?:edit|change|modify|touch|write|work (?:on|in))(?: (.+))?)$/;
const CHANGE = "(?:edit|change|modify|touch|update|alter|write|add|modification|remove|rename)";
const CHANGING = new RegExp(
  `^(?:you |have |finish |is done |make |any |every |each |all |an? |your |set of |series of )*(?:${CHANGE}(?: (?:or|and|/|,) ${CHANGE})*(?: (?:to|in|of|under))?(?: (.+))?|(.+?) (?:is |have |have been |gets? )?${CHANGE})$`,
);
/** Commands that prepare the machine, and check nothing. */
const SETS_UP = /\b(install|restore|setup|bootstrap|activate|login)\b|^(npm ci|uv sync|nvm use|docker[ -]compose up)\b/;
const SHORT: Record<string, string> = {
  committing: "commit",
  pushing: "push",
  deploying: "deployment",
  "publishing a release": "release",
};

/** A turn that changed no code, such as an answer to a question, needs no run. */
function finishing(place?: FileSelection, folder = ""): PhraseTarget {
  const globs = place?.globs ?? NOT_DOCS;
  const finish = (path: string): Example => ({ finish: true, given: { changed: [path] } });
  return {
    when: [{ finish: true, changed: globs }],
    stop: [finish(fileIn(globs[0] ?? "**", folder))],
    pass: [finish(globs[0] === "**" ? "NOTES.md" : "other.txt")],
    doing: "finishing",
    title: "",
  };
}

function editing(phrase: string, instruction: Instruction): PhraseTarget | undefined {
  const found = EDITING.exec(phrase);
  const object = found?.[1] ?? found?.[2];
  const place = object ? placesOf(object, instruction) : { globs: ["**"], name: "anything" };
  if (!found || !place) return undefined;
  const write = fileIn(place.globs[0] ?? "", instruction.here.folder);
  return { when: [{ write: place.globs }], stop: [{ write }], pass: [], doing: `changing ${place.name}`, title: "" };
}

function testing(phrase: string, instruction: Instruction): PhraseTarget | undefined {
  if (!/^(run )?(the )?test( again)?$/.test(phrase)) return undefined;
  const commands = instruction.here.commandsFor("test");
  return commands.length > 0 ? { ...running(commands, instruction), doing: "testing" } : undefined;
}

/** The action that follows "before", such as a commit. */
function momentOf(written: string, instruction: Instruction): PhraseTarget | undefined {
  const phrase = written.replace(/^(you |we |any |each |every )+| (them|it|this|your change|change)$/g, "");
  if (FINISH.test(phrase) && hasOnlyFinishWords(phrase)) return finishing(undefined, instruction.here.folder);
  const named = phrase
    .replace(/^(submit|submission|send)( work| code| for review)?$/, "push or open pr")
    .replace(/^(?:an?|the|its) pr is (open|create|submit)$/, "open pr")
    .replace(/ (open|create) or update /, " open ");
  const forms = [branchTarget, actTarget, testing, commandTarget, editing, fileTarget];
  const plain = { ...instruction, allowed: "" };
  const whole = firstOf(forms, named, plain);
  // An instruction about staging files is checked at the commit.
  if (whole?.when[0]?.changed) return { ...whole, when: whole.when.slice(0, 1), stop: whole.stop.slice(0, 1) };
  const parts = whole
    ? [whole]
    : named.split(/ (?:, )?(?:or|and|\/) | , /).map((part) => (part === named ? undefined : momentOf(part, plain)));
  return parts.includes(undefined) ? undefined : merged(parts as PhraseTarget[]);
}

/** The files whose change follows "after" or "when". */
function changeOf(phrase: string, instruction: Instruction): FileSelection | undefined {
  const found = CHANGING.exec(phrase);
  const object = (found?.[1] ?? found?.[2] ?? "anything")
    .replace(/^(an? |any )?(key|value|line|something|anything) (in|under) /, "")
    .replace(/^(any |a )?(file|change)$/, "anything");
  if (!found) return /^(you is )?(done|finish)( work)?$/.test(phrase) ? { globs: ["**"], name: "anything" } : undefined;
  // Adding something to a file is only one way of changing it.
  if (/^(you )?(add|remove|rename)\b/.test(phrase) && !/\b(edit|change|modify|update)\b/.test(phrase)) return undefined;
  return object === "anything" ? { globs: ["**"], name: object } : placesOf(object, instruction);
}

function ruleOf(moment: PhraseTarget, step: RequiredStep, timing: string, place?: FileSelection): ClauseRule {
  const isDocs = place?.globs.some((glob) => DOCS.includes(glob) || /^[^!]*(\.mdx?|docs\/?)$/.test(glob));
  // A change to the docs can't break the code, and a generator's output depends on its input alone.
  const watch = place && place.globs[0] !== "**" ? place.globs : isDocs ? undefined : NOT_DOCS;
  const ran = step.require.ran?.map((each) => ({ ...each, watch }));
  const met = moment.stop.slice(0, 1).map((each) => ({
    ...each,
    given: {
      ...each.given,
      ...step.given,
      ...(step.given.changed && { changed: [...(each.given?.changed ?? []), ...step.given.changed] }),
    },
  }));
  return {
    target: { ...moment, pass: [...met, ...moment.pass] },
    require: { ...step.require, ...(ran && { ran }) },
    statement: `Always ${step.doing} ${timing}`,
    whole: true,
  };
}

function before(written: string, doing: string, instruction: Instruction, place?: FileSelection): ClauseRule[] {
  const moment = momentOf(written, instruction);
  if (!moment) return [];
  const changed = place && place.globs[0] !== "**" ? place.globs : undefined;
  const given = changed && { changed: [fileIn(changed[0] ?? "", instruction.here.folder)] };
  const narrowed: PhraseTarget = given
    ? {
        ...moment,
        when: moment.when.map((each): Condition => ({ ...each, changed })),
        stop: moment.stop.map((each) => ({ ...each, given: { ...each.given, ...given } })),
        pass: moment.stop.slice(0, 1),
      }
    : moment;
  const edited = moment.when.flatMap(({ write }) => write ?? []);
  return stepsOf(doing, instruction).map((step) => {
    // "Don't edit A without updating B" leaves their order open.
    if (edited.length > 0 && step.require.changed) {
      const cause = { globs: edited, name: moment.doing };
      return ruleOf(finishing(cause, instruction.here.folder), step, `after ${cause.name}`, cause);
    }
    const isShort = !step.doing.includes("`") && Object.hasOwn(SHORT, moment.doing);
    const timing = `before ${isShort ? SHORT[moment.doing] : moment.doing}`;
    // Require it only once: otherwise each edit would invalidate the run, and the next edit would need another.
    const isOnce = edited.length > 0 || (!changed && step.require.ran?.every(({ any }) => SETS_UP.test(any[0] ?? "")));
    return ruleOf(
      narrowed,
      isOnce ? once(step) : step,
      changed ? `${timing}, once ${place?.name} has changed` : timing,
      place,
    );
  });
}

function after(written: string, doing: string, instruction: Instruction): ClauseRule[] {
  const [, trigger = written, gate] = /^(.+?) (?:, )?(?:and )?before (.+)/.exec(written) ?? [];
  const [, order = doing, laterGate] = /^(.+?) (?:, )?before (.+)/.exec(doing) ?? [];
  const place = changeOf(trigger, instruction);
  if (!place) return [];
  const moment = gate ?? laterGate;
  if (moment !== undefined) return before(moment, order, instruction, place);
  const isAnything = place.globs[0] === "**" && place.globs.length === 1;
  const target = finishing(isAnything ? undefined : place, instruction.here.folder);
  const steps = stepsOf(
    order.replace(/^the same (pr|commit|change) /, "").replace(/ in the same (pr|commit|change)$/, ""),
    instruction,
  );
  return steps
    .filter(({ require }) => !require.did?.[0]?.read)
    .map((step) => ruleOf(target, step, `after changing ${place.name}`, place));
}

const AFTER = "(?:after|when|whenever|if|once|any time|every time|following)";
const ORDERS =
  /\b(after|when|whenever|if|once|time|following|before|without|until|unless|fail|break|broken|commit|pr|require|need|follow|skip)\b/;
const FORMS: [RegExp, (parts: string[], instruction: Instruction) => ClauseRule[]][] = [
  [
    new RegExp(`^${AFTER} (.+?) (?:, (?!<|or |and )|(?=(?:always |you must )?(?:run|rerun) )|, (?=<c))(.+)`),
    ([trigger = "", step = ""], it) => after(trigger, step, it),
  ],
  [
    /^before (.+?) (?:, (?!or |and |push|open|commit)|(?=(?:always )?run <))(.+)/,
    ([moment = "", step = ""], it) => before(moment, step, it),
  ],
  [new RegExp(`^(.+?) (?:, )?${AFTER} (.+)`), ([step = "", trigger = ""], it) => after(trigger, step, it)],
  [
    /^(?:never|do not|must not|no) (.+?) (?:, )?(?:without(?: first)?|until|unless|before) (.+)/,
    ([moment = "", step = ""], it) => before(moment, /^(the )?(test|lint)$/.test(step) ? `run ${step}` : step, it),
  ],
  [
    /^(?:never|do not|must not|no) (commit|push|merge)(?: code)? (?:with|if|when|while|that) (?:fail|break|broken) (.+)/,
    ([moment = "", step = ""], it) => before(moment, `run ${step}`, it),
  ],
  [
    /^(?:never|do not|must not) (commit|push|merge) (?:if|when|while) (.+?) (?:is )?fail$/,
    ([moment = "", step = ""], it) => before(moment, `run ${step}`, it),
  ],
  [
    /^(?=.*\bonly )(?:only )?(.+?)(?: only)? (?:after|once|when|if) (.+)/,
    ([moment = "", step = ""], it) => before(moment, step, it),
  ],
  [/^(?!never|do not|avoid)(.+?) (?:, )?before (.+)/, ([step = "", moment = ""], it) => before(moment, step, it)],
  [
    /^(?:every|each|all|any) (commit|pr) (?:must |should )?(pass .+|(?:need|require|include|have|update|add) .+)/,
    ([moment = "", step = ""], it) => before(moment === "pr" ? "open pr" : moment, step, it),
  ],
  [
    /^((?:any |every |all )?change (?:to|in) .+?) (?:must |should )?(?:require|need|be follow by) (.+)/,
    ([trigger = "", step = ""], it) => after(trigger, step, it),
  ],
  // Migrations are always due before a release, so the instruction needn't say when.
  [
    /^(?:never|do not) skip (?:the )?((?:database |db )?migration)$/,
    ([step = ""], it) => before("release", `run ${step}`, it),
  ],
];

/** A clause that says what must be done before something, or after a change. */
export function gatesIn(written: string, instruction: Instruction): ClauseRule[] {
  if (!ORDERS.test(written)) return [];
  const clause = withoutManner(written);
  for (const [regex, read] of FORMS) {
    const parts = regex.exec(clause)?.slice(1);
    const rules =
      parts && !/^(never|do not|avoid|no) /.test(parts[1] ?? "") && !/^(never|do not|avoid|no) /.test(parts[0] ?? "")
        ? read(parts, instruction)
        : [];
    if (rules.length > 0) return rules;
  }
  return [];
}
