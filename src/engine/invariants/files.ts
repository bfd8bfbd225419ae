import { type Constraint, inForce } from "../../core/constraint.ts";
import type { Facts } from "../../core/facts.ts";
import { expandHome, resolvePath, within } from "../../core/paths.ts";
import { escapeGlob } from "../../shell/pathnames.ts";

/** Where the paths of invariant files start from. */
export interface Roots {
  project: string;
  personal: string;
  home: string;
}

export const hasInvariants = (constraint: Constraint): boolean =>
  constraint.require?.invariant !== undefined && inForce(constraint);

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
  if (!rules.some((list) => list.some(hasInvariants))) return guard;
  const paths = rules
    .flat()
    .filter(hasInvariants)
    .flatMap(
      (rule) => rule.require?.invariant?.map((file) => invariantPath(rule, file, { ...roots, home: facts.home })) ?? [],
    );
  const write = [...new Set([...paths, ...paths.map((path) => facts.real(path))])].map((path) => {
    const inProject = within(roots.project, path);
    return escapeGlob(inProject ? `./${inProject}` : path);
  });
  return guard.map((rule) => (rule.id === "guard-rules" ? { ...rule, when: [...rule.when, { write }] } : rule));
}
