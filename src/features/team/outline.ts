import type { RunEffect } from "../../core/effect.ts";
import { excerpt } from "../../core/secrets/redact.ts";
import { EXAMPLE_ROOT, ExampleFacts } from "../../facts/example/facts.ts";
import { analyseCommand } from "../../shell/analyse.ts";
import { grammarOf } from "../../shell/grammar/grammar.ts";

export const SOME_COMMAND = "a shell command";

function outlineOfRun({ names: [program = ""], forms: [form], args }: RunEffect): string {
  if (!/^[\w.+-]{1,40}$/.test(program)) return SOME_COMMAND;
  let grammar = grammarOf(program);
  const known = new Set<string>();
  for (const [typed = ""] of form?.commands ?? []) {
    if (!grammar.commands.has(typed)) break;
    known.add(typed);
    grammar = grammar.child(typed);
  }
  for (const { names } of form?.options ?? []) {
    const listed = names.filter((name) => grammar.option(name));
    const name = listed.find((each) => each.startsWith("--")) ?? listed[0];
    if (name) known.add(name);
  }
  const isWhole = args.length <= known.size && form?.operands.length === 0;
  return excerpt([program, ...known, ...(isWhole ? [] : ["…"])].join(" "));
}

/**
 * A command as its program, and those of its sub-commands and options that our own tables list: `git push --force …`.
 * An argument may be a file's content, and of several commands some may have passed, so neither is ever given.
 */
export function outlineOf(excerpted: string): string {
  const command = excerpted.replaceAll(" ⏎ ", "\n");
  const { effects, unresolved } = analyseCommand(command, EXAMPLE_ROOT, new ExampleFacts({}));
  const [run, ...others] = effects.filter((effect) => effect.kind === "run" && !effect.via);
  const isUnclear = unresolved.some(({ kind }) => kind === "program" || kind === "limit" || kind === "syntax");
  return run?.kind === "run" && others.length === 0 && !isUnclear ? outlineOfRun(run) : SOME_COMMAND;
}
