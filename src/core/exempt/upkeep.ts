import type { FileEffect } from "../effect.ts";
import type { MatchContext } from "../match/context.ts";
import { basename, within } from "../paths.ts";
import { isRegenerable } from "../regenerable.ts";
import type { Condition, Constraint } from "../rule/constraint.ts";

/** Any other key makes a rule about something else than hand edits: who acts, on which branch, or what is lost. */
const PATH_KEYS = ["write", "edit", "create", "in", "contains"];
/** People keep their own files under these names too. */
const SCRATCH = /^\.?te?mp$|\.(log|tmp)$/;
const GENERATED = /^(_*generated_*|gen)$/;

function isBuildOutput({ path, tree, only }: FileEffect, { area, facts }: MatchContext): boolean {
  const names = within(area.rootOf(path) ?? "/", path)?.split("/") ?? [];
  const isBuilt = names.some((name) => isRegenerable(name) && !SCRATCH.test(name));
  const root = facts.checkout(path);
  if (root === undefined || !facts.repository) return isBuilt;
  if (!isBuilt && !names.some((name) => GENERATED.test(name))) return false;
  // Some projects commit their build, and still clean all of it before they build again.
  if (tree && !only && basename(path) === "dist") return true;
  if (facts.repository.tracked(root, path)?.size !== 0) return false;
  return isBuilt || facts.repository.ignored(root, [path, `${path}/`]).size > 0;
}

/** Whether a ban on editing a path has only met git restoring the file, or build output being cleaned. */
export function isUpkeep(rule: Constraint, condition: Condition, effect: FileEffect, context: MatchContext): boolean {
  if (rule.origin === "pack") return false;
  if (Object.entries(condition).some(([key, value]) => value !== undefined && !PATH_KEYS.includes(key))) return false;
  return effect.restores === true || (effect.kind === "delete" && !effect.moved && isBuildOutput(effect, context));
}
