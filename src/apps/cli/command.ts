import { type Command, InvalidArgumentError } from "commander";
import type { Engine } from "../../api/engine.ts";
import { suggestion } from "../../core/nearest.ts";
import { describeProblem, type Problem } from "../../core/rule/constraint.ts";
import { writeOut } from "./stdio.ts";

export interface CommandContext {
  engine: Engine;
  /** This package's command, for starting the daemon. */
  program: string;
}

/** Each file in `commands/` exports one of these. */
export type Register = (parent: Command, session: CommandContext) => void;

export interface Common {
  json?: boolean;
  yes?: boolean;
}

/**
 * Whom a command is for. One that records a person's decision, or loosens a rule, is for a `person`: the guard asks
 * before an agent runs it. `personWith` names the options or arguments that make it so, in its sub-commands too.
 */
export type Audience = "anyone" | "person" | { personWith: string[] };

/** The build makes the rule `guard-commands` from these. */
export const AUDIENCES = new WeakMap<Command, Audience>();

/** A sub-command with the options that all of them take, and examples in its help. */
export function define(
  parent: Command,
  usage: string,
  audience: Audience,
  description: string,
  examples: string[],
): Command {
  const command = parent
    .command(usage)
    .description(description)
    .option("--json", "print JSON")
    .option("-y, --yes", "accept the defaults without asking")
    .addHelpText("after", `\nExamples:\n${examples.map((example) => `  constraints ${example}`).join("\n")}`);
  AUDIENCES.set(command, audience);
  return command;
}

/** A rule's text can't move the cursor or recolour the terminal. */
export function printable(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]/gu, " ");
}

export function print({ json }: Common, value: unknown, lines: () => string[]): void {
  writeOut(`${json ? JSON.stringify(value, null, 2) : printable(lines().join("\n"))}\n`);
}

export function warn(problems: readonly (Problem | string)[] = []): void {
  for (const problem of problems)
    console.error(printable(`Problem: ${typeof problem === "string" ? problem : describeProblem(problem)}`));
}

export function count(number: number, noun: string): string {
  return `${number} ${noun}${number === 1 ? "" : "s"}`;
}

export function oneOf<const Word extends string>(words: readonly Word[]): (typed: string) => Word {
  return (typed) => {
    const word = words.find((each) => each === typed.toLowerCase());
    if (!word) throw new InvalidArgumentError(suggestion(typed, words));
    return word;
  };
}

export function positive(typed: string): number {
  if (!/^[1-9]\d{0,8}$/.test(typed)) throw new InvalidArgumentError("Use a whole number from 1 up.");
  return Number(typed);
}
