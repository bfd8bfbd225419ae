import { isNamed } from "../../core/effect.ts";
import { sendOutput } from "../../core/output.ts";
import { Files } from "../files.ts";
import { join, mayHaveLeftAt } from "../merging.ts";
import type { Scope } from "../scope.ts";
import { both, eitherStatus, knowing, regardless } from "../success.ts";
import { slashed } from "../windows/paths.ts";
import { argumentsOf } from "./commands.ts";
import type { Interpreter } from "./interpreter.ts";
import type { Stage, Statement } from "./parser/tree.ts";
import { asLines, concatenated, itemsOf, NOTHING, type Stream, textOf } from "./values.ts";
import { stored } from "./variables.ts";

/** `Select-Object` ends the commands before it once it has enough items. */
const STOPS_EARLY = /^select(-object)?\s.*-(f|ind)/is;

/** With no output, these have at most set variables, as when a file of settings is loaded. */
const KEEPS_TO_ITSELF = /^(out-null|foreach-object|set-item|set-variable)$/;

export function together(streams: Stream[]): Stream {
  return streams.length === 1 ? (streams[0] as Stream) : () => concatenated(streams.map((stream) => stream()));
}

/** An expression's value is printed, which matters if it holds a secret from the environment or from a file. */
function expressionStage(shell: Interpreter, { head, source }: Stage, scope: Scope): Stream {
  const items = itemsOf(shell.value(head, scope));
  const isFromEnvironment = (item: string) => shell.line.holes.sources(item).some((text) => /^\$env:/i.test(text));
  const mayBeFromFile = head.type === "variable" && shell.line.effects.slice(-100).some(({ kind }) => kind === "read");
  if (mayBeFromFile || items.some(isFromEnvironment))
    shell.command({ name: "write-output", args: [{ value: items }], source }, scope);
  scope.status = knowing(regardless(scope.status));
  return () => items;
}

/** Records the stage's redirections, and returns what is left of its output. */
function redirect(shell: Interpreter, { redirections, source }: Stage, output: Stream, scope: Scope, first: number) {
  const { line } = shell;
  const effects = line.effects.slice(first);
  const via = effects.find((effect) => effect.kind === "run" && effect.source === source);
  const files = new Files(line, scope, source, via?.kind === "run" ? via : scope.via);
  let rest = output;
  for (const { stream, append, target } of redirections) {
    const path = slashed(textOf(shell.value(target, scope)), scope, line);
    const isDiscarded = /^(|nul|\/dev\/null)$/i.test(path);
    const takesOutput = stream === "1" || stream === "*";
    if (!isDiscarded)
      files.write(path, { append, text: takesOutput ? asLines(rest()) : undefined, emptiesFirst: true });
    if (!takesOutput) continue;
    sendOutput(effects, isDiscarded ? "discarded" : "file");
    rest = NOTHING;
  }
  return rest;
}

function runStage(shell: Interpreter, stage: Stage, input: Stream | undefined, scope: Scope): Stream {
  const { head, elements, dotted, source } = stage;
  const first = shell.line.effects.length;
  shell.line.step();
  if (!elements) return redirect(shell, stage, expressionStage(shell, stage, scope), scope, first);
  const name = textOf(shell.value(head, scope));
  const output = shell.command({ name, args: argumentsOf(shell, elements, scope), input, dotted, source }, scope);
  return redirect(shell, stage, output, scope, first);
}

/** Cmdlets after a program leave its failure standing, so the pipeline's status speaks for its last program. */
function runStages(shell: Interpreter, stages: Stage[], scope: Scope): Stream {
  const { effects } = shell.line;
  const [only] = stages;
  if (only && stages.length === 1) return runStage(shell, only, undefined, scope);
  const known = regardless(scope.status);
  const pipeline = {};
  let ifOk = known;
  let output: Stream | undefined;
  let previous = effects.length;
  for (const stage of stages) {
    const [start, code] = [effects.length, stored("LASTEXITCODE", scope)];
    scope.status = knowing(known);
    output = runStage(shell, stage, output, scope);
    if (STOPS_EARLY.test(stage.source)) ifOk = known;
    else if (stored("LASTEXITCODE", scope) !== code) ifOk = both(known, scope.status.ifOk);
    const runs = effects.slice(start).filter((effect) => effect.kind === "run");
    const readers = runs.filter((run) => run.output !== "captured");
    const showsNothing =
      readers.length > 0 && readers.every((run) => isNamed(run, KEEPS_TO_ITSELF)) && output().length === 0;
    sendOutput(effects.slice(previous, start), showsNothing ? "discarded" : readers);
    for (const run of runs) run.pipeline ??= pipeline;
    previous = start;
  }
  if (stages.some(({ source }) => STOPS_EARLY.test(source))) scope.variables.delete("$lastexitcode");
  scope.status = { ifOk, ifFailed: known };
  return output ?? NOTHING;
}

/** Runs a pipeline in each directory that the shell may be in. */
function runPipeline(shell: Interpreter, stages: Stage[], scope: Scope): Stream {
  const elsewhere = scope.alternates.map((cwd) => scope.fork({ cwd, alternates: [] }));
  if (elsewhere.length === 0) return runStages(shell, stages, scope);
  scope.alternates = [];
  const [output = NOTHING] = shell.line.tentatively(() =>
    [scope, ...elsewhere].map((own) => runStages(shell, stages, own)),
  );
  mayHaveLeftAt(scope, elsewhere);
  scope.status = eitherStatus([scope, ...elsewhere].map(({ status }) => status));
  return output;
}

/** Follows pipelines that are joined by `&&` and `||`. */
export function runChain(shell: Interpreter, chain: Extract<Statement, { type: "chain" }>, outer: Scope): Stream {
  const scope = chain.background ? outer.subshell() : outer;
  const skipped: Scope[] = [];
  const outputs = chain.pipelines.map((stages, index) => {
    if (index === 0) return runPipeline(shell, stages, scope);
    const { ifOk, ifFailed } = scope.status;
    if (chain.operators[index - 1] === "||") {
      const own = scope.fork({ cwd: scope.fallback ?? scope.cwd, fallback: undefined, status: knowing(ifFailed) });
      const output = shell.optional(() => runPipeline(shell, stages, own));
      scope.fallback = undefined;
      join(scope, [scope.fork({ status: { ifOk, ifFailed: "never" } }), own]);
      return output;
    }
    skipped.push(scope.fork({ cwd: scope.fallback ?? scope.cwd }));
    Object.assign(scope, { fallback: undefined, status: knowing(ifOk) });
    const output = shell.optional(() => runPipeline(shell, stages, scope));
    scope.status = eitherStatus([scope.status, { ifOk: "never", ifFailed }]);
    return output;
  });
  mayHaveLeftAt(scope, skipped);
  // The exit code may be that of any of the programs.
  if (chain.pipelines.length > 1) scope.variables.delete("$lastexitcode");
  if (scope.fallback !== undefined) scope.mayAlsoBeIn([scope.fallback]);
  scope.fallback = undefined;
  if (chain.background) outer.status = knowing(regardless(outer.status));
  return together(outputs);
}
