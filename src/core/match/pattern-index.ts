import type { RunEffect } from "../effect.ts";
import { cached, memo } from "../memo.ts";
import { leadingPrograms, type PatternWord, parsePattern } from "./run-pattern.ts";

interface Entry {
  pattern: string;
  /** Its second word's alternatives, if that can only be a sub-command or an operand. */
  commands?: string[];
  words?: PatternWord[];
}

/** For the patterns that don't start with a program's name. */
const ANY_PROGRAM = "";
const PLAIN_SECOND_WORD = /^\S+\s+([a-z][\w-]*(?:\|[a-z][\w-]*)*)(?!\S)/;

const byProgram = memo((patterns: readonly string[]) => {
  const index = new Map<string, Entry[]>();
  for (const pattern of patterns) {
    const programs = leadingPrograms(pattern);
    const entry = { pattern, commands: programs && PLAIN_SECOND_WORD.exec(pattern)?.[1]?.split("|") };
    for (const program of programs ?? [ANY_PROGRAM]) cached(index, program, () => []).push(entry);
  }
  return index;
});

function mayRun(commands: string[], { forms }: RunEffect): boolean {
  return forms.some(({ commands: [aliases] }) => !aliases || aliases.some((name) => commands.includes(name)));
}

/** The patterns that a command may match, going by its program and sub-command. Only these are ever parsed. */
export function patternsFor(patterns: readonly string[], run: RunEffect): PatternWord[][] {
  const index = byProgram(patterns);
  const found: PatternWord[][] = [];
  for (const program of [ANY_PROGRAM, ...run.names])
    for (const entry of index.get(program) ?? []) {
      if (entry.commands && !mayRun(entry.commands, run)) continue;
      entry.words ??= parsePattern(entry.pattern);
      found.push(entry.words);
    }
  return found;
}
