import type { Facts } from "../../core/facts.ts";
import { memo, memoList, memoText } from "../../core/memo.ts";
import { expandHome, resolvePath, within } from "../../core/paths.ts";
import { type Constraint, inForce } from "../../core/rule/constraint.ts";
import { escapeGlob } from "../../shell/expansion/pathnames.ts";

/** Where the paths of invariant files start from. */
export interface Roots {
  project: string;
  personal: string;
  home: string;
}

const hasInvariants = (constraint: Constraint): boolean =>
  constraint.require?.invariant !== undefined && inForce(constraint);

/** A list of rules lasts until one of them is edited, so the hook searches it once. */
export const withInvariants = memoList((rules: readonly Constraint[]) => rules.filter(hasInvariants));

/** Compiled rules are cached by identity, so the same paths must give the same rule objects. */
const widened = memo((guard: Constraint[]) =>
  memoText((paths) => {
    const write = paths.split("\0");
    return guard.map((rule) => (rule.id === "guard-rules" ? { ...rule, when: [...rule.when, { write }] } : rule));
  }),
);

export function invariantPath({ origin }: Constraint, file: string, roots: Roots): string {
  return resolvePath(origin === "personal" ? roots.personal : roots.project, expandHome(file, roots.home));
}

/** The guard, with the invariant files of the rules in force among the rule files that it protects. */
export function guardingInvariants(
  guard: Constraint[],
  rules: Constraint[][],
  roots: Omit<Roots, "home">,
  facts: Facts,
): Constraint[] {
  if (rules.every((list) => withInvariants(list).length === 0)) return guard;
  const paths = rules
    .flatMap(withInvariants)
    .flatMap(
      (rule) => rule.require?.invariant?.map((file) => invariantPath(rule, file, { ...roots, home: facts.home })) ?? [],
    );
  const write = [...new Set([...paths, ...paths.map((path) => facts.real(path))])].map((path) => {
    const inProject = within(roots.project, path);
    return escapeGlob(inProject ? `./${inProject}` : path);
  });
  return widened(guard)(write.join("\0"));
}
