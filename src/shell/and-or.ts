import type { AndOr, Pipeline, PipelineNode } from "unbash";
import type { Line } from "./line.ts";
import { common, join, mayHaveLeftAt } from "./merging.ts";
import { joined, type Output, type Scope } from "./scope.ts";
import { eitherStatus } from "./success.ts";
import type { Walker } from "./walker.ts";

export function isNegated({ prefixes }: Pipeline): boolean {
  return prefixes.filter(({ type }) => type === "Negation").length % 2 === 1;
}

function programOf(node: PipelineNode | undefined): string {
  return (node?.type === "Command" && node.name?.value) || "";
}

const TESTS = /^(\[|test|false|[ef]?grep|rg|pgrep|cmp|diff|which|type|hash|command)$/;

/** Unlike `mkdir` or `npm ci`, a test is as likely to fail as not. */
function isTest(node: PipelineNode): boolean {
  if (node.type === "Pipeline") return isNegated(node) || node.commands.slice(-1).some(isTest);
  if (node.type === "Redirected") return isTest(node.command);
  return node.type === "TestCommand" || node.type === "ArithmeticCommand" || TESTS.test(programOf(node));
}

/** After these, `&&` is only a way to write `;`. */
const HARDLY_FAILS = /^(cd|pushd|popd|pwd|ls|mkdir|set|export|echo|printf|cat|head|tail|true|read)$/;

/** These can't fail, or the shell's state tells that they did. */
const NEVER_FAILS = /^(cd|pushd|pwd|set|export|echo|printf|true|:)$/;

/** It prepares a folder, so what follows is meant to happen there, and nearly always does. */
function setsUp(node: PipelineNode): boolean {
  const program = programOf(node);
  if (program === "git" && node.type === "Command") return /^(init|clone|worktree)$/.test(node.args[0]?.text ?? "");
  return HARDLY_FAILS.test(program) || /^(rm|cp|mv|ln|touch|tar|unzip)$/.test(program);
}

/** Follows a list such as `a && b || c`, which may end after any of its commands. */
export function andOr({ commands, operators }: AndOr, scope: Scope, line: Line, walker: Walker): Output {
  /** The shell's state at each point where the list may stop early, grouped by how likely that is. */
  const stops: Record<"test" | "other" | "setUp", Scope[]> = { test: [], other: [], setUp: [] };
  const doubtful = operators.findIndex(
    (operator, at) => operator === "||" || !HARDLY_FAILS.test(programOf(commands[at])),
  );
  /** How many of the commands are sure to run. */
  const certain = doubtful < 0 ? commands.length : doubtful + 1;
  let certainSettings = scope.settings;

  const run = (index: number, own: Scope): Output => {
    const command = commands[index] as PipelineNode;
    const walk = () => (index < operators.length ? walker.tested(command, own) : walker.node(command, own));
    return index < certain ? walk() : walker.optional(walk);
  };

  const onSuccess = (index: number, previous: PipelineNode): Output => {
    const { ifOk, ifFailed } = scope.status;
    certainSettings = common(certainSettings, scope.settings);
    if (scope.fallback !== undefined) stops.other.push(scope.fork({ cwd: scope.fallback }));
    else if (!NEVER_FAILS.test(programOf(previous)))
      stops[isTest(previous) ? "test" : setsUp(previous) ? "setUp" : "other"].push(scope.fork());
    scope.status = { ifOk, ifFailed: "never" };
    const output = run(index, scope);
    scope.status = eitherStatus([scope.status, { ifOk: "never", ifFailed }]);
    return output;
  };

  const leaveEarly = (own: Scope) => {
    if (stops.test.length + stops.other.length + stops.setUp.length === 0) return;
    if (stops.setUp.some(({ cwd }) => cwd !== own.cwd)) own.doubt("directory");
    for (const stop of stops.setUp) stop.cwd = own.cwd;
    mayHaveLeftAt(own, [...stops.test.splice(0), ...stops.other.splice(0), ...stops.setUp.splice(0)]);
  };

  const onFailure = (index: number, previous: PipelineNode): Output => {
    const { ifOk, ifFailed } = scope.status;
    const cwd = scope.fallback ?? scope.cwd;
    const settings = common(certainSettings, scope.settings);
    const own = scope.fork({ cwd, settings, fallback: undefined, status: { ifOk: "never", ifFailed } });
    // A `cd` into an existing folder succeeds, so a `return` or `continue` for its failure never runs.
    if (scope.fallback === undefined && index === 1 && /^(cd|pushd)$/.test(programOf(previous)))
      Object.assign(own, { loops: [], departures: [], endings: [] });
    leaveEarly(own);
    run(index, own);
    scope.fallback = own.fallback;
    join(scope, [scope.fork({ status: { ifOk, ifFailed: "never" } }), own]);
    return () => line.holes.make("");
  };

  const steps = (from: number, to: number) => {
    const outputs: Output[] = [];
    for (let index = from; index < to; index++) {
      const previous = commands[index - 1];
      outputs.push(previous ? (operators[index - 1] === "&&" ? onSuccess : onFailure)(index, previous) : run(0, scope));
      if (index === 0) certainSettings = scope.settings;
    }
    return joined(outputs);
  };

  const sure = steps(0, certain);
  const rest = certain < commands.length ? line.tentatively(() => steps(certain, commands.length)) : undefined;
  const { status } = scope;
  if (stops.test.length > 0) join(scope, [scope.fork(), ...stops.test.splice(0)]);
  leaveEarly(scope);
  scope.status = status;
  scope.settings = common(certainSettings, scope.settings);
  return rest ? joined([sure, line.doubted(rest)]) : sure;
}
