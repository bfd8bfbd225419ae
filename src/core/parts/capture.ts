import { type Effect, isFileEffect, placeOf } from "../effect.ts";
import { changedFiles } from "../evidence/changed-files.ts";
import { basesOf, type MatchContext } from "../match/context.ts";
import { parts as contentOf } from "../match/file-match.ts";
import { capturedBy } from "../match/glob.ts";
import { memo } from "../memo.ts";
import type { Condition } from "../rule/constraint.ts";
import { CAPTURING } from "./fill.ts";
import { combinations, distinct, namesIn, type Parts } from "./names.ts";

/** The keys of the condition that have named parts. */
export const capturingKeys = memo((condition: Condition) =>
  CAPTURING.filter((key) => condition[key]?.some((glob) => glob.includes("<") && namesIn([glob]).length > 0)),
);

/** The sets of names that a match of one of these conditions can have values for. */
export const capturedNames = memo((when: Condition[]): string[][] => {
  const namesOf = (glob: string): Parts => Object.fromEntries(namesIn([glob]).map((name) => [name, ""]));
  const sets = when.flatMap((condition) =>
    combinations(
      capturingKeys(condition).map((key) => condition[key]?.filter((glob) => glob[0] !== "!").map(namesOf) ?? []),
    ),
  );
  return distinct(sets.map((parts) => Object.keys(parts).sort()));
});

function valuesFor(key: (typeof CAPTURING)[number], globs: string[], effect: Effect, context: MatchContext): Parts[] {
  const read = (files: { path: string; tree?: boolean }[]) =>
    files
      .map(({ path, tree }) => capturedBy(globs, path, basesOf(path, context), tree))
      .filter((each) => each !== undefined);
  if (key === "changed") {
    const paths = changedFiles(effect, context);
    return paths ? read(paths.map((path) => ({ path }))) : [{}];
  }
  const path = placeOf(effect);
  if (path === undefined) return [{}];
  const inside = isFileEffect(effect) && effect.tree ? read(contentOf(effect, context) ?? []) : [];
  return inside.length > 0 ? inside : [read([{ path, tree: !isFileEffect(effect) || effect.tree }])[0] ?? {}];
}

const capturedIn = memo((context: MatchContext) =>
  memo((condition: Condition) =>
    memo((effect: Effect) =>
      combinations(
        capturingKeys(condition).map((key) => distinct(valuesFor(key, condition[key] ?? [], effect, context))),
      ),
    ),
  ),
);

/** Each set of values that the condition's named parts take for an effect. Where the files are unknown, a part has none. */
export function capturedParts(condition: Condition, effect: Effect, context: MatchContext): Parts[] {
  return capturedIn(context)(condition)(effect);
}
