import type { Condition, Example, Requirement, Response } from "../../../core/rule/constraint.ts";
import type { TaskRole } from "../roles.ts";
import type { Sentence } from "./english/sentence.ts";

/** What the proposer may know of the project. */
export interface ProjectOutline {
  /** The folder that the instruction applies to, from the project's root; "" for the root. */
  folder: string;
  /** The files that it is limited to, as in a Cursor rule. */
  globs?: string[];
  /** The headings and lead-ins above it, the nearest last. */
  leads?: string[];
  exists(path: string): boolean;
  /** The commands that do a job in this project, the usual one first. */
  commandsFor(role: TaskRole): string[];
  /** Other commands that provably run this one. */
  equivalentsOf(command: string): string[];
}

/** One instruction, as it is being read. */
export interface Instruction {
  sentence: Sentence;
  here: ProjectOutline;
  /** The clauses before the one being read, for "it" and "them". */
  earlier: string[];
  /** The marks of what the instruction recommends or allows. */
  allowed: string;
  /** Set when a job was named that the project has no known command for. */
  missing?: TaskRole;
}

/** The actions that a phrase names. */
export interface PhraseTarget {
  when: Condition[];
  unless?: Condition[];
  stop: Example[];
  pass: Example[];
  /** Ends "Ask before …". */
  doing: string;
  /** The title of a rule that forbids them. */
  title: string;
}

/** "Never run `a`" and "Never change `b`" become "Never run `a` or change `b`". */
function joinTitles(first: string, next: string): string {
  if (!first.startsWith("Never ") || !next.startsWith("Never ")) return `${first}. ${next}`;
  const [, verb] = next.split(" ");
  return `${first} or ${next.replace(first.startsWith(`Never ${verb} `) ? `Never ${verb} ` : "Never ", "")}`;
}

export function merged(targets: PhraseTarget[]): PhraseTarget | undefined {
  if (targets.length < 2) return targets[0];
  const all = <Key extends "when" | "unless" | "stop" | "pass">(key: Key) =>
    [
      ...new Map(
        targets.flatMap((each) => (each[key] ?? []) as object[]).map((each) => [JSON.stringify(each), each]),
      ).values(),
    ] as NonNullable<PhraseTarget[Key]>;
  const distinct = (key: "doing" | "title") => [...new Set(targets.map((each) => each[key]))];
  return {
    when: all("when"),
    unless: all("unless"),
    stop: all("stop"),
    pass: all("pass"),
    doing: distinct("doing").join(" or "),
    title: distinct("title").reduce(joinTitles),
  };
}

/** The first that applies. */
export function firstOf<Input extends unknown[], Result>(
  forms: ((...input: Input) => Result | undefined)[],
  ...input: Input
): Result | undefined {
  for (const form of forms) {
    const result = form(...input);
    if (result !== undefined) return result;
  }
  return undefined;
}

/** What one clause asks for. */
export interface ClauseRule {
  target: PhraseTarget;
  statement: string;
  response?: Response;
  require?: Requirement;
  /** The clause names nothing beyond the target. */
  whole: boolean;
}

export type ClauseReader = (clause: string, instruction: Instruction) => ClauseRule | undefined;

export const forbidding = (target: PhraseTarget, whole = true): ClauseRule => ({
  target,
  whole,
  statement: target.title,
});
