import { type Effect, isFileEffect, placeOf } from "../../core/effect.ts";
import { isGit } from "../../core/evidence/changes.ts";
import { pullRequestOf } from "../../core/evidence/pull-request.ts";
import { memo } from "../../core/memo.ts";
import { isWithin, join } from "../../core/paths.ts";
import type { Constraint } from "../../core/rule/constraint.ts";
import type { RuleSet } from "../../rules/load/loader.ts";
import type { ProjectLocation } from "../location.ts";
import { projectScope, type RuleScope, ruleFileGuard } from "../scopes.ts";

/** The rules of a folder of the project's repository, above or below the project's own root. */
export interface FolderRules {
  location: ProjectLocation;
  rules: RuleSet;
}

/** A commit, a push, a pull request or a finish takes in the changes of every folder, wherever it is run. */
export function spansFolders(effect: Effect): boolean {
  return effect.kind === "finish" || isGit(effect, "commit") || isGit(effect, "push") || !!pullRequestOf(effect);
}

const ANY_FILE = ["**"];

/** The rule, for commands and finishes that take in a change to its folder. */
const forOwnChanges = memo((constraint: Constraint): Constraint[] => {
  const when = constraint.when
    .filter(({ run, call, finish }) => run ?? call ?? finish)
    .map((condition) => ({ ...condition, changed: condition.changed ?? ANY_FILE }));
  return when.length > 0 ? [{ ...constraint, when }] : [];
});

/** A folder's rules, and the guard of their files. */
export function folderScopes({ location, rules }: FolderRules, effects: readonly Effect[]): RuleScope[] {
  const { world, root, folder } = location;
  const own = projectScope(location, rules, false);
  const rootFor = (path: string) => {
    const checkout = world.checkouts.of(path);
    return checkout?.repository === location.location ? join(checkout.root, folder) : root;
  };
  const holdsFolder = (effect: Effect) =>
    isFileEffect(effect) && effect.tree === true && isWithin(effect.path, rootFor(effect.path));
  const spansFromOutside = (effect: Effect) => {
    const place = placeOf(effect);
    const isHere = place !== undefined && (world.checkouts.of(place)?.repository ?? root) === location.location;
    return isHere && !location.rootOf(place) && spansFolders(effect) && !(effect.kind === "run" && effect.elsewhere);
  };
  const inside = (effect: Effect) =>
    own.area.covers(effect) || (holdsFolder(effect) && !(isFileEffect(effect) && effect.incidental));
  const scopes: RuleScope[] = [
    { constraints: own.constraints, area: { ...own.area, covers: inside } },
    {
      constraints: ruleFileGuard(location, rules),
      area: {
        rootOf: rootFor,
        covers: (effect) => isFileEffect(effect) && (holdsFolder(effect) || !!location.rootOf(effect.path)),
        shallow: true,
      },
    },
  ];
  if (!effects.some(spansFromOutside)) return scopes;
  // A command inside the folder is covered too, because it may be the run that a rule requires.
  const covers = (effect: Effect) => spansFromOutside(effect) || own.area.covers(effect);
  return [...scopes, { constraints: own.constraints.flatMap(forOwnChanges), area: { rootOf: rootFor, covers } }];
}
