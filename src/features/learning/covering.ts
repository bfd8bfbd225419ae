import type { Occurrence } from "../../core/events/observation.ts";
import { mayConcern } from "../../core/match/candidates.ts";
import type { Constraint, Example } from "../../core/rule/constraint.ts";
import { stops } from "../../core/verdict/verdict.ts";
import { effectsOfExample, stopsExample } from "../../enforce/examples.ts";
import type { Project } from "../../project/project.ts";
import { checksNamed, type ProjectCheck } from "./detect/checks.ts";
import { instructionFor } from "./detect/wording.ts";

const MOST_EXAMPLES = 3;

/** Actions that make the mistake. A rule that covers it stops all of them, or, for a check, any. */
async function actionsOf(project: Project, occurrences: Occurrence[]): Promise<[Example[], checks: ProjectCheck[]]> {
  const { signal, subject } = occurrences.find((each) => each.signal !== "note") ?? (occurrences[0] as Occurrence);
  if (signal === "skipped") {
    const ships = ["git commit -m update", "git push"].map((run) => ({ run, given: { changed: ["src/example.ts"] } }));
    return [ships, [subject as ProjectCheck]];
  }
  if (signal === "protected" || signal === "reverted")
    return [[{ write: subject.replace(/\*\*$/, "example.txt") }], []];
  if (signal !== "note")
    return [
      [...new Set(occurrences.flatMap(({ action }) => action ?? []))].slice(-MOST_EXAMPLES).map((run) => ({ run })),
      [],
    ];
  const reading = await (await import("../drafting/propose.ts")).propose(project, instructionFor(subject));
  const [first] = reading.kind === "checkable" ? reading.proposals : [];
  const checks = first ? checksRequired(first) : [];
  return [first && (!first.require || checks.length > 0) ? first.examples.stop : [], checks];
}

function checksRequired({ require }: Pick<Constraint, "require">): ProjectCheck[] {
  return checksNamed([...(require?.ran?.flatMap(({ any }) => any) ?? []), ...(require?.passes ?? [])].join(" "));
}

/** The rules, in force or drafted, that would stop this mistake. */
export async function rulesCovering(project: Project, occurrences: Occurrence[]): Promise<Constraint[]> {
  const [actions, checks] = await actionsOf(project, occurrences);
  const covering: Constraint[] = [];
  const concerns = mayConcern(actions.flatMap(effectsOfExample));
  for (const rule of actions.length > 0 ? project.rules.constraints.filter(concerns) : []) {
    // A rule that requires lint stops a commit too, but not for the tests that were skipped.
    const isAbout = checks.length > 0 ? checks.every((check) => checksRequired(rule).includes(check)) : !rule.require;
    if (!isAbout || rule.state === "retired" || !stops(rule.response)) continue;
    const stopped = await Promise.all(actions.map((action) => stopsExample(rule, action)));
    if (checks.length > 0 ? stopped.includes(true) : !stopped.includes(false)) covering.push(rule);
  }
  return covering;
}
