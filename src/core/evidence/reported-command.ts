import { type Analysis, type RunEffect, withWrappers } from "../effect.ts";

/** A command of a line whose own exit status the agent's shell can report, whatever comes after it. */
export interface ReportedCommand {
  /** The program as it was typed, then its arguments. */
  argv: string[];
  cwd: string;
  /** If this command fails, the required run that it stands for did. */
  answerable: boolean;
}

/** The word becomes the name of a shell function, so it may hold nothing that a shell gives a meaning to. */
export const FUNCTION_NAME = /^[\w./][\w./+-]*$/;
/** Starts the names of all that we define in the agent's shell. */
export const SHELL_PREFIX = "__constraint_engine";

/** These would show the function in place of the program. */
const LOOKS_UP = /^(which|type|whence|where|hash|command|declare|typeset|functions)$/;
/** These may stop reading early, which can make a passing run fail. */
const CLOSES_PIPE =
  /^(head\b|(\w?grep|rg)\b.*\s(-[a-zA-Z]*[qml]\d*|--quiet|--max-count\S*)(\s|$)|sed\b.*q|awk\b.*exit)/s;
const MAY_EXPAND = /[$`*?[{~]/;

const isRunOf = (name: RegExp) => (run: RunEffect) => name.test(run.names[0] ?? "");

/** Whether a function of this name would change what the report says. */
export function isUsedByReport(name: string): boolean {
  return /^(command|printf|local|return|\[|:)$/.test(name) || name.startsWith(SHELL_PREFIX);
}

/** Whether a report of `other` could be taken for one of `command`. */
function isConfusable(other: RunEffect, command: RunEffect): boolean {
  if (other === command || other.program !== command.program) return false;
  if (other.startedIn !== undefined && other.startedIn !== command.startedIn) return false;
  return MAY_EXPAND.test(other.source) || other.args.join(" ") === command.args.join(" ");
}

/** The outermost command around a run, such as `timeout` in `timeout 60 npm test`, if its status speaks for the run. */
export function reportedCommandOf(
  run: RunEffect,
  { effects, unresolved, powershell }: Analysis,
): ReportedCommand | undefined {
  // Only bash and zsh can report a status.
  if (powershell) return undefined;
  const wrappers = withWrappers(run);
  const command = wrappers.at(-1) ?? run;
  const { program, args, startedIn, pipeline } = command;
  if (startedIn === undefined || command.shadowsBuiltins || !FUNCTION_NAME.test(program)) return undefined;
  if (command !== run && !command.implies?.includes(run)) return undefined;
  if (unresolved.some(({ kind }) => kind === "program" || kind === "syntax" || kind === "limit")) return undefined;
  const runs = effects.filter((effect) => effect.kind === "run");
  if (runs.some((other) => isConfusable(other, command) || other.source.includes(SHELL_PREFIX))) return undefined;
  if (runs.filter(isRunOf(LOOKS_UP)).some((other) => !other.via && other.args.includes(program))) return undefined;
  // `$!` would name the shell that runs the function, so `kill $!` would leave the program running.
  if (command.hidden === "background" && (!runs.some(isRunOf(/^wait$/)) || runs.some(isRunOf(/^kill$/))))
    return undefined;
  const mayBeCutShort = runs.some((other) => pipeline && other.pipeline === pipeline && CLOSES_PIPE.test(other.source));
  return {
    argv: [program, ...args],
    cwd: startedIn,
    answerable: !mayBeCutShort && wrappers.slice(1).every(({ inner }) => inner.length === 1),
  };
}
