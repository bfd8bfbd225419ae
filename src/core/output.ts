import type { Analysis, Effect, RunEffect } from "./effect.ts";

/** Notes where the output of these commands goes, unless they send it somewhere themselves. */
export function sendOutput(effects: Effect[], output: RunEffect["output"]): void {
  for (const effect of effects) if (effect.kind === "run") effect.output ??= output;
}

/** The later commands that are given what a substitution captured from this one. `values` are known parts of it. */
export function usersOfCapture(run: RunEffect, { effects }: Analysis, values: string[] = []): RunEffect[] {
  const later = effects.slice(effects.indexOf(run) + 1).filter((effect) => effect.kind === "run");
  const enclosing = later.find(({ source }) => {
    const start = source.search(/[(`]/);
    return start >= 0 && source !== run.source && source.includes(run.source, start);
  });
  const placeholder = `$(${run.source.slice(0, 500)})`;
  return later.filter(
    (user) =>
      user === enclosing ||
      user.unknowns?.().includes(placeholder) ||
      user.args.some((arg) => values.some((value) => arg.includes(value))),
  );
}

/** Every command that this one's output comes to, through pipes and substitutions. */
export function laterReaders(run: RunEffect, analysis: Analysis): RunEffect[] {
  const found = new Set([run]);
  for (const each of found) {
    const { output } = each;
    const readers = output === "captured" ? usersOfCapture(each, analysis) : Array.isArray(output) ? output : [];
    for (const reader of readers) found.add(reader);
  }
  return [...found].slice(1);
}
