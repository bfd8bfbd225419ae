import { basename, relative, sep } from "node:path";
import { type Constraint, type Problem, STATES } from "../../core/rule/constraint.ts";
import type { Project } from "../../project/project.ts";

/** What keeps a rule's own file from loading. Other formats keep many rules in one file, so they have none. */
export function problemsIn({ rules }: Project, { file, format }: Constraint): Problem[] {
  return format ? [] : rules.problems.filter((problem) => problem.file === file && !problem.harmless);
}

/** A stand-in that checks nothing, for each of the project's rule files that has never loaded. */
export function unloadedRules({ rules }: Project): Constraint[] {
  const loaded = new Set(rules.known.map(({ file }) => file));
  const files = new Set(rules.own.problems.map(({ file }) => file));
  return [...files].flatMap((file) => {
    const state = STATES.find((each) => each === relative(rules.own.directory, file).split(sep)[0]);
    if (!state || loaded.has(file) || !file.endsWith(".md")) return [];
    const id = basename(file, ".md");
    const checks = { when: [], unless: [], examples: { stop: [], pass: [] } };
    return {
      id,
      statement: id,
      advice: "",
      severity: "important",
      response: "log",
      state,
      origin: "project",
      file,
      ...checks,
    };
  });
}

/** For showing a rule's file and restoring it, which are needed most when it is broken. */
export function findEvenIfBroken(project: Project, id: string): Constraint {
  const isLoaded = project.rules.known.some((rule) => rule.id === id);
  return (isLoaded ? undefined : unloadedRules(project).find((rule) => rule.id === id)) ?? project.rules.find(id);
}
