import type { Condition, Given, Ran, Requirement } from "../../../core/rule/constraint.ts";
import { ROLE_WORDS, type TaskRole } from "../roles.ts";
import { commandsIn, patternOf } from "./commands.ts";
import { listed, onlyWords } from "./english/words.ts";
import { fileIn, placeOf } from "./places.ts";
import type { Instruction } from "./target.ts";

/** Something that must have been done. */
export interface RequiredStep {
  require: Requirement;
  /** The `given` of an example in which the step was done. */
  given: Given;
  /** Follows "Always". */
  doing: string;
}

const ORDER =
  /^(?:always |must |should |first |need to |have to |make sure (?:that )?(?:you )?|ensure (?:that )?(?:you )?|verify (?:that )?|confirm (?:that )?|check that |you |have )*/;
const hasOnlyRunWords = onlyWords(
  "run rerun execute use with via then first again locally once command script suite full entire complete whole project check must should need to have always pass succeed successfully clean cleanly green is be it they them that this these no without error warning fix issue failures make sure ensure verify confirm regenerate rebuild code everything unit database db at least minimum been from root repo of in please",
);
/** These look something up, and prove nothing about the files. */
const LOOKS = /^(git|gh|glab|ls|cat|grep|rg|bd)\b/;
/** Named by themselves, these still need files or a mode, which would count as narrowing the run. */
const NEEDS_MORE =
  /^(gofmt|goimports|rustfmt|black|isort|prettier|eslint|biome|ruff|mypy|pylint|shellcheck|clang-format|pre-commit)( -w| --write)?$/;
/** A server or a watcher has no result to require. */
const NEVER_ENDS = /[ :](dev|serve|runserver|watch|--watch)(:\S+)?$|^(npm|pnpm|yarn|bun)( run)? start$/;
const SHOWN: Record<string, string> = {
  test: "tests",
  build: "the build",
  format: "the formatter",
  typecheck: "the type check",
  migrate: "database migrations",
};

function ranOf(commands: string[], place: string | undefined, instruction: Instruction): Ran[] | undefined {
  const { here } = instruction;
  const all = commands.flatMap((command): (Ran | undefined)[] => {
    const [, dir = place, rest = command] = /^cd ([\w./-]+) && (.*)/.exec(command) ?? [];
    const folder = [here.folder, dir].filter(Boolean).join("/");
    return rest.split(" && ").map((part) => {
      const pattern = patternOf(part, "*");
      return pattern === undefined
        ? undefined
        : { any: [pattern, ...(dir ? [] : here.equivalentsOf(pattern))], ...(folder && { in: folder }) };
    });
  });
  return all.includes(undefined) ? undefined : (all as Ran[]);
}

function ranForRoles(roles: TaskRole[], instruction: Instruction): Ran[] | undefined {
  const { here } = instruction;
  instruction.missing = roles.find((role) => here.commandsFor(role).length === 0);
  if (instruction.missing) return undefined;
  // A person who is asked for the command may answer with a line of several.
  const all = roles.map((role) => {
    const any = here.commandsFor(role);
    return /[&|;]/.test(any[0] ?? "")
      ? ranOf(any, undefined, instruction)
      : [{ any, ...(here.folder && { in: here.folder }) }];
  });
  return all.includes(undefined) ? undefined : (all as Ran[][]).flat();
}

/** The step, as something required once in a session, whatever changes later. */
export function once(step: RequiredStep): RequiredStep {
  const run = step.require.ran?.flatMap(({ any }) => any);
  return run
    ? { ...step, require: { did: [{ run: [...new Set(run)] }] }, given: { did: true }, doing: `${step.doing} once` }
    : step;
}

/** "run `X` and `Y`", "the tests must pass", "regenerate the table with `X`". */
function runStep(whole: string, instruction: Instruction): RequiredStep | undefined {
  const [, phrase = whole, where = ""] =
    /^(.*>) (?:in|from|inside) (?:the )?(<[pw]\d+>)(?: directory| folder)?$/.exec(whole) ?? [];
  const folder = instruction.sentence.literalsIn(where)[0]?.replace(/^\.?\/|\/$/g, "");
  if (folder !== undefined && !/^\w[\w/-]*$/.test(folder)) return undefined;
  // Whatever is done "with `X`", it is done by running X.
  const talk = phrase
    .replace(/^(?!.*\b(?:if|when|unless|only)\b)\w+(?: [\w-]+){0,5} (?:with|by run|via|use) (?=<c)/, "run ")
    .replace(/^(?:regenerate|rebuild|refresh|run|lint|format)(?: [a-z-]+){1,4} (?=<c\d+>$)/, "run ")
    .replace(/(?<=>) (to|so|for) (?!.*\b(?:if|when|unless|only)\b|.*\b(?:and|then|run) <).*$/, "");
  const roles = ROLE_WORDS.filter(([, words]) => words.test(talk)).map(([role]) => role);
  const rest = ROLE_WORDS.reduce((text, [, words]) => text.replace(new RegExp(words, "g"), ""), talk);
  const isOrder =
    /\b(run|rerun|execute|pass|succeed|green|clean|rebuild|regenerate)\b|^(lint|format|typecheck|test|build|<c)/.test(
      talk,
    );
  if (!isOrder || !hasOnlyRunWords(rest) || /^<c\d+> run </.test(talk)) return undefined;
  const written = talk.includes("<") ? commandsIn(talk, true, instruction) : [];
  const ran = written && (written.length > 0 ? ranOf(written, folder, instruction) : ranForRoles(roles, instruction));
  if (!written || !ran?.length || written.some((command) => NEVER_ENDS.test(command))) return undefined;
  const isEither = /\bor\b/.test(talk);
  const joint = isEither ? "or" : "and";
  const doing = `run ${written.length > 0 ? listed(written, joint) : roles.map((role) => SHOWN[role] ?? role).join(` ${joint} `)}`;
  const any = [...new Set(ran.flatMap((each) => each.any))];
  const all = isEither ? [{ ...ran[0], any }] : ran;
  // A rule can't tell which run of such a command was meant, and accepting any would enforce less than its title says.
  if (any.some((each) => LOOKS.test(each) || NEEDS_MORE.test(each) || each.includes("*"))) return undefined;
  return { require: { ran: all }, given: { ran: all.flatMap((each) => each.any.slice(0, 1)) }, doing };
}

function readStep(phrase: string, instruction: Instruction): RequiredStep | undefined {
  const object =
    /^(?:read|review|consult|see|check)(?: and (?:follow|understand))? (.*<p\d+>.*?)(?: first| in full| completely| carefully)?$/.exec(
      phrase,
    )?.[1];
  const place = object === undefined ? undefined : placeOf(object, instruction);
  const did: Condition[] = [{ read: place?.globs }];
  return place && { require: { did }, given: { did: true }, doing: `read ${place.name}` };
}

/** "update `CHANGELOG.md`", "add a changeset". With several files named, each is a step. */
function changeSteps(phrase: string, instruction: Instruction): RequiredStep[] | undefined {
  const object =
    /^(?:also )?(?:update|revise|bump|edit|(?:(?:add|include|have|write|create|need|require)(?: an?)?|an?)(?: (?:entry|line|note) (?:to|in|under))?) (?:the version in )?(.+?)(?: entry| too| as well| accordingly)?$/.exec(
      phrase,
    )?.[1];
  if (object === undefined || !/<p|changeset/.test(object) || /\b(if|when|as need|where)\b/.test(object))
    return undefined;
  return (/\bor\b/.test(object) ? [object] : object.replace(/^both /, "").split(/ (?:, )?and | , /)).flatMap((part) => {
    const place = placeOf(part, instruction);
    const changed = place && [fileIn(place.globs[0] ?? "", instruction.here.folder)];
    return place ? { require: { changed: place.globs }, given: { changed }, doing: `update ${place.name}` } : [];
  });
}

export function stepsOf(written: string, instruction: Instruction): RequiredStep[] {
  const phrase = written
    .replace(
      /(?<=>) (?:, )?(?:and|then|and then) (?:stage|fix|commit|address|resolve|review|check|include|make sure|ensure|wait|verify)\b[^<]*$/,
      "",
    )
    .replace(ORDER, "")
    .replace(/^(.+?) (?:must|should|need to|have to) (?:also )?be (update|run|read)$/, "$2 $1");
  const each = /^read (?:both )?(<p\d+>(?: (?:,|and|, and) <p\d+>)+)$/.exec(phrase)?.[1]?.match(/<p\d+>/g);
  if (each) return each.flatMap((mark) => readStep(`read ${mark}`, instruction) ?? []);
  const step = readStep(phrase, instruction) ?? runStep(phrase, instruction);
  return step ? [step] : (changeSteps(phrase, instruction) ?? []);
}
