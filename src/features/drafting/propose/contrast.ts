import { needlesIn, scoped, type TextScope, writing } from "./code.ts";
import { commandTarget } from "./commands.ts";
import { onlyWords } from "./english/words.ts";
import { type ClauseReader, forbidding } from "./target.ts";
import { withoutManner } from "./targets.ts";

const CONTRAST =
  /^(.+?) (?:, )?(?:(?:and |but )?(?:not|never)|instead of|rather than|in place of|(?<=^(?:\w+ )?(?:prefer|favou?r) .*)(?:over|to)) (?:by |with |via |through |from |use )?(.+)/;
const IS_ORDER =
  /^(always |only |must |should )*(use|prefer|favou?r|run|call|import|install|configure|write|edit|manage|add|invoke|build|test|format|lint|log)|^(this|the) (project|repo|repository) use /;
const CONDITION = /\b(if|when|whenever|where|unless|while|that|which|inside|within|in|on|during)\b/;
const isPlain = onlyWords(
  "always only must should use prefer favor favour import from call write type keyword function method new native modern es module named export syntax strict",
);

/** A purpose that covers every use of the other command, and so doesn't narrow the ban. */
const isWholeJob = onlyWords(
  "run test build lint format typecheck install add manage management package dependency search searching code text file script command task tool tools operations everything python node js javascript environment environments virtual this project",
);

/** "Use X, not Y". What X is for may narrow the rule, which matters unless Y has no other use. */
export const contrast: ClauseReader = (written, instruction) => {
  // "When X is needed, prefer A to B" covers every use of B, so its condition is dropped.
  const clause = withoutManner(
    written
      .replace(/^(when|if) [^,<]*\b(need|have to|must)\b[^,<]* , (?=prefer)/, "")
      .replace(/^(instead of|rather than) (.+?) , (.+)/, "$3 $1 $2"),
  );
  const [, left = "", right = ""] = CONTRAST.exec(clause) ?? [];
  // "`A`, not `B`" describes one case, unless it continues an order of the same form.
  const continues = left[0] === "<" && /\buse .* (instead of|rather than) /.test(instruction.earlier.join(" "));
  if (!(continues || IS_ORDER.test(left)) || /\b(is|do|will|can)\b| (must|should|may)$/.test(left)) return undefined;
  // A condition in the sentence before may hold for this one too.
  if (instruction.earlier.some((each) => /^(when|if|in|for) /.test(each))) return undefined;
  const [good, outer] = scoped(` ${left}`, instruction) ?? [left, {} as TextScope];
  const [bad, inner] = scoped(right, instruction) ?? [right, {} as TextScope];
  const scope = { ...outer, ...inner };
  const offering = {
    ...instruction,
    allowed: `${good} ${instruction.allowed.replace(/<\w\d+>/g, (mark) => (clause.includes(mark) ? "" : mark))}`,
  };
  const [object = "", purpose] = bad.split(/ (?:, )?(?:for|to) /);
  const aim = purpose ?? /> (?:for|to) (.+)/.exec(good)?.[1];
  // "`A` instead of `B`, and `C` instead of `D`" is two contrasts, which this would read as one.
  if (/\b(instead of|rather than)\b/.test(object)) return undefined;
  if (CONDITION.test(`${good} ${purpose}`.replace(/when (you )?(install|add|run)/, ""))) return undefined;
  const command =
    /<[co]|^ ?run/.test(good) && !scope.inside && isWholeJob(aim ?? "")
      ? commandTarget(`${/^ ?run/.test(good) ? "run" : "use"} ${object.replace(/^(run|call) /, "")}`, offering)
      : undefined;
  if (command) return forbidding(command);
  // In "use `A` in `file`, never `B`", the file is where A is defined.
  if (outer.inside?.globs.some((glob) => /^[^*]*\.\w+$/.test(glob))) return undefined;
  const needles = needlesIn(object, /\bimport\b/.test(good), instruction);
  const isQualified = purpose !== undefined || !isPlain(good);
  // A plain name, such as a type's, has uses other than the purpose named.
  if (aim !== undefined && needles?.some(({ name, files }) => !files && /^`[a-z]+[_A-Z]\w+`$|^`\.\w+`$/.test(name)))
    return undefined;
  if (!needles?.length || (isQualified && needles.some(({ common }) => common))) return undefined;
  return forbidding(writing(needles, scope, offering));
};
