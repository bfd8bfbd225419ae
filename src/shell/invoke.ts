import type { Form, RunEffect } from "../core/effect.ts";
import { isUsedByReport } from "../core/evidence/reported-command.ts";
import { programName } from "../core/match/run-pattern.ts";
import { memo, memoText } from "../core/memo.ts";
import { Call, type Program } from "./call.ts";
import { isKnown } from "./expansion/holes.ts";
import { addLosses } from "./files.ts";
import { type Arguments, parseArguments } from "./grammar/arguments.ts";
import { grammarOf } from "./grammar/grammar.ts";
import type { Line } from "./line.ts";
import { PROGRAMS } from "./programs/index.ts";
import { runScriptFile, scriptOnPath } from "./programs/interpreters.ts";
import { lineEditOf } from "./programs/text/line-edits.ts";
import type { Output, Scope } from "./scope.ts";
import { knowing, plus, regardless } from "./success.ts";

/** The typed name first and the most general last: `pip3.12`, `pip3`, `pip`. */
const namesOf = memoText((word): string[] => {
  const name = programName(word);
  const [, family, major] = /^(python|pip|pypy|perl|ruby|php|node)(\d+)(?:\.\d+)*$/.exec(name) ?? [];
  if (family) return [...new Set([name, family + major, family])];
  // A package with its version, as runners take it: `prisma@5`, or `ruff==0.4`, which is also `ruff@0.4`.
  const [, base, version] = /^([^@=<>~[]+)(?:\[[\w,-]+\])?(?:(?:@|==)(.*)|[<>~]=.+)$/.exec(name) ?? [];
  return base ? [...new Set([name, ...(version ? [`${base}@${version}`] : []), base])] : [name];
});

const shadowsBuiltins = memo((functions: Scope["functions"]) => [...functions.keys()].some(isUsedByReport));

function formOf({ commands, options, operands }: Arguments, { holes, globs }: Line): Form {
  return {
    commands: commands.map((names) => names.map((name) => holes.show(name))),
    options: options.map((option) => (option.value ? { ...option, value: holes.show(option.value) } : option)),
    operands: operands.map((text) => ({ text: holes.show(text), glob: globs.get(text), anyOf: holes.values(text) })),
  };
}

function shownValues(env: Scope["env"], { holes }: Line): Scope["env"] {
  if (Object.values(env).every(isKnown)) return env;
  return Object.fromEntries(Object.entries(env).map(([name, value]) => [name, holes.show(value)]));
}

/** Records that a program runs, and calls its table row to add its other effects. `builtin` takes the place of the row. */
export function invoke(
  line: Line,
  [word = "", ...args]: string[],
  scope: Scope,
  typed: string,
  builtin?: Program,
): Output {
  const { holes } = line;
  const source = holes.show(typed);
  const unknownOutput = () => holes.make(`$(${source.slice(0, 500)})`);
  const known = regardless(scope.status);
  const names = [...namesOf(word)];
  if (!isKnown(names[0] ?? "")) {
    scope.status = knowing(known);
    line.giveUp("program", source);
    return unknownOutput;
  }
  if (/^[\w-]*=/.test(word) && args.length > 0) line.giveUp("syntax", source, `${word} isn't a valid assignment`);
  const name = names.at(-1) ?? "";
  const program = builtin ?? PROGRAMS.get(name);
  const parsed = parseArguments(grammarOf(name, program?.options), args);
  const { stdin, cwd, via } = scope;
  const effect: RunEffect = {
    kind: "run",
    names,
    program: word,
    path: word.includes("/") && !scope.remote ? line.path(word, cwd) : undefined,
    forms: [formOf(parsed, line)],
    args: args.map((arg) => holes.show(arg)),
    env: shownValues(scope.env, line),
    cwd,
    cwdGlob: scope.cwdGlob,
    input: stdin && (() => holes.show(line.inputs.whole.get(stdin)?.() ?? stdin())),
    unknowns: () => [...args, stdin?.() ?? ""].flatMap((text) => holes.sources(text)),
    lineEdit: () => lineEditOf(call),
    inner: [],
    startedIn: cwd,
    after: known === "never" ? [] : known,
    elsewhere: line.elsewhere(scope),
    source,
    via,
  };
  if (scope.functions.size > 0 && shadowsBuiltins(scope.functions)) effect.shadowsBuiltins = true;
  line.add(effect);
  via?.inner.push(effect);
  const call = new Call(line, scope, args, parsed, effect);
  const script = builtin ? undefined : (effect.path ?? (program ? undefined : scriptOnPath(call, word)));
  const output =
    parsed.help && !builtin
      ? undefined
      : ((script ? runScriptFile(call, script, args) : undefined) ?? program?.run?.(call));
  const status = call.statuses.get(output);
  if (status && status.ifOk !== "never") effect.implies = status.ifOk;
  // A new process that fails doesn't end this shell; `exit` does.
  const ends = status?.ifOk === "never" && effect.inner.length === 0;
  scope.status = { ifOk: plus(status?.ifOk ?? known, effect), ifFailed: ends ? status.ifFailed : known };
  if (via) addLosses(via, effect.losses);
  return typeof output === "string" ? () => output : (output ?? unknownOutput);
}
