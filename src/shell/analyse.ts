import type { Analysis } from "../core/effect.ts";
import type { Facts } from "../core/facts.ts";
import { withoutForgedHoles } from "./expansion/holes.ts";
import { invoke } from "./invoke.ts";
import { checkLength, LIMITS, PastLimit } from "./limits.ts";
import { Line, type Runner } from "./line.ts";
import { endProcess } from "./merging.ts";
import { runPowerShell } from "./powershell/walk.ts";
import { Scope } from "./scope.ts";
import type { Succeeded } from "./success.ts";
import { ScriptWalker } from "./walk.ts";
import { runCmd } from "./windows/cmd.ts";
import { namesZsh, ZSH_SETTINGS } from "./zsh/settings.ts";

const runner: Runner = {
  script: (line, text, scope, label) => new ScriptWalker(line).script(text, scope, label),
  powershell: runPowerShell,
  cmd: runCmd,
  command: (line, argv, scope, source) => line.nested(() => invoke(line, argv, scope, source)),
};

function limitIn(error: unknown): string {
  if (error instanceof PastLimit) return error.message;
  if (error instanceof RangeError) return `the command is nested more than ${LIMITS.depth} deep`;
  // A regex is compiled when it is first used, which is where one that is too large fails.
  if (error instanceof SyntaxError && /regular expression/i.test(error.message))
    return "a pattern in the command is too long";
  throw error;
}

function analyseIn(line: Line, command: string, cwd: string, powershell: boolean): Analysis {
  // Hosts run a line inside a list of their own, such as `eval LINE && pwd`, where `set -e` has no effect.
  const scope = Object.assign(new Scope(cwd), { tested: true });
  if (!powershell && namesZsh(line.facts.shell)) scope.settings = new Set(ZSH_SETTINGS);
  let ifOk: Succeeded = "never";
  try {
    (powershell ? runner.powershell : runner.script)(line, withoutForgedHoles(checkLength(command)), scope);
    ({ ifOk } = endProcess(scope));
  } catch (error) {
    line.giveUp("limit", command.slice(0, 2000), limitIn(error));
  }
  const complete = !line.unresolved.some(({ kind }) => kind === "limit" || kind === "syntax");
  const proven = complete && ifOk !== "never" ? ifOk : [];
  return { effects: line.effects, unresolved: line.unresolved, proven, ...(powershell && { powershell }) };
}

/** What a shell command line would do. Nothing is run. */
export function analyseCommand(command: string, cwd: string, facts: Facts, powershell = false): Analysis {
  const line = new Line(facts, runner, false);
  const analysis = analyseIn(line, command, cwd, powershell);
  return line.hasTasks
    ? { ...analysis, withTasks: analyseIn(new Line(facts, runner, true), command, cwd, powershell) }
    : analysis;
}
