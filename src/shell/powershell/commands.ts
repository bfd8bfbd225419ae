import type { Call } from "../call.ts";
import { isKnown } from "../expansion/holes.ts";
import { invoke } from "../invoke.ts";
import { followScript } from "../programs/scripts.ts";
import type { Output, Scope } from "../scope.ts";
import { knowing, regardless } from "../success.ts";
import { commandLineWords } from "../windows/cmd-syntax.ts";
import { matchingPaths, programArgument, slashed } from "../windows/paths.ts";
import { type Cmdlet, CmdletCall } from "./cmdlets/cmdlet.ts";
import { cmdletNamed } from "./cmdlets/index.ts";
import type { Argument, Interpreter, Invocation } from "./interpreter.ts";
import { BoundArguments, parametersOf } from "./parameters.ts";
import type { CommandElement } from "./parser/tree.ts";
import { asLines, itemsOf, linesOf, NOTHING, type Stream, textOf } from "./values.ts";
import { keyOf, stored, writeVariable } from "./variables.ts";

/** On Windows these are aliases of cmdlets, and elsewhere programs. The arguments tell which is meant. */
const ALSO_PROGRAMS = /^(rm|rmdir|cp|mv|ls|cat|mkdir|tee|sort|ps|kill|curl|wget|sc)$/;
/** These are cmd's own commands too, where their options start with a slash. */
const ALSO_IN_CMD = /^(del|erase|rd|rmdir|copy|move|dir)$/;

/** These show what they are given, so they count as `cat` where a secret is followed down a pipeline. */
const PRINTS_INPUT = /^(sort-object|out-(string|host)|format-\w+|f[tlw]|convert(to|from)-\w+|tee-object)$/;

export function argumentsOf(shell: Interpreter, elements: CommandElement[], scope: Scope): Argument[] {
  return elements.flatMap((element): Argument[] => {
    if (element.type === "verbatim") return commandLineWords(element.text).map((value) => ({ value }));
    const node = element.value;
    const value = node && shell.value(node, scope);
    if (element.type === "parameter") return [{ name: element.name, value }];
    if (element.type === "argument")
      return [
        { value, bare: node?.type === "text" && node.bare, tight: node?.type === "list" ? node.tight : undefined },
      ];
    const { entries } = shell.objects.of(value);
    if (entries) return [...entries].map(([name, each]) => ({ name, value: each }));
    return wordsAsArguments(itemsOf(value));
  });
}

/** Words from a command line or `$args`, of which those with a dash name parameters. */
export function wordsAsArguments(words: string[]): Argument[] {
  return words.map((word) => (/^-[a-z]\w*$/i.test(word) ? { name: word.slice(1) } : { value: word }));
}

/** The words that a program gets. */
export function wordsOf(args: Argument[]): string[] {
  return args.flatMap(({ name, value, tight }) => {
    if (name !== undefined) return value === undefined ? `-${name}` : `-${name}:${textOf(value, ",")}`;
    if (tight === undefined) return itemsOf(value);
    // A program gets the commas that were typed.
    return tight
      ? textOf(value, ",")
      : itemsOf(value).map((item, at, all) => (at < all.length - 1 ? `${item},` : item));
  });
}

/** A script block that is given to a cmdlet that isn't known is taken to run. */
function runBlocks(shell: Interpreter, values: string[], scope: Scope): void {
  for (const value of values) {
    const { block, entries } = shell.objects.of(value);
    if (entries) runBlocks(shell, [...entries.values()].flat(), scope);
    if (block) shell.each([shell.line.holes.make("$_")], scope, (own) => shell.call(block, own));
  }
}

/** Records a cmdlet or a script under its name, and runs `inside` as its work. */
function record(shell: Interpreter, argv: string[], scope: Scope, source: string, inside: (call: Call) => Stream) {
  let stream = NOTHING;
  const run = (call: Call) =>
    void call.here(() => {
      stream = inside(call);
      return () => "";
    });
  invoke(shell.line, argv, scope, source, { run });
  return stream;
}

function runCmdlet(
  shell: Interpreter,
  [name, cmdlet]: [string, Cmdlet],
  args: BoundArguments,
  invocation: Invocation,
  scope: Scope,
): Stream {
  const words = invocation.args.flatMap(({ name, value }) => [...(name ? [`-${name}`] : []), ...itemsOf(value)]);
  return record(shell, [name, ...words], scope, invocation.source, (run) => {
    run.effect.isAccountedFor = true;
    // A rule may name a parameter in full, however it was cut short.
    for (const each of args.names()) if (args.has(each)) run.imply(`-${each}`);
    if (args.get("whatif") === "True") return NOTHING;
    if (!cmdlet.run || /^(select|sort)-object$/.test(name)) runBlocks(shell, words, scope);
    if (invocation.input && PRINTS_INPUT.test(name)) run.exec(["cat"]);
    return cmdlet.run?.(new CmdletCall(shell, run, args, invocation)) ?? (() => [run.unknownOutput()]);
  });
}

function runProgram(shell: Interpreter, { name, args, source }: Invocation, scope: Scope): Stream {
  const { line, objects } = shell;
  const isShell = /(^|[\\/])(pwsh|powershell|cmd)(\.exe)?$/i.test(name);
  const words = args.flatMap((arg) =>
    wordsOf([arg]).flatMap((word) => {
      if (isShell) return objects.of(word).block?.source ?? word;
      const plain = programArgument(word, scope, line);
      return arg.bare && !plain.includes("\\") ? matchingPaths(plain, scope, line) : plain;
    }),
  );
  if (/^[a-z]+-[a-z]+$/i.test(name)) runBlocks(shell, words, scope);
  const output: Output = invoke(line, [slashed(name, scope, line), ...words], scope, source);
  const code = objects.make("$LASTEXITCODE", { proves: { ifTrue: [], ifFalse: scope.status.ifOk } });
  writeVariable("global:LASTEXITCODE", code, scope);
  return () => linesOf(output());
}

/** `. ./setup.ps1` runs the script in this shell, where its functions and variables stay. */
function dotSource(shell: Interpreter, { name, args, source }: Invocation, scope: Scope): Stream {
  const path = slashed(name, scope, shell.line);
  return record(shell, [path, ...wordsOf(args)], scope, source, (call) => {
    const { parameters } = scope;
    scope.parameters = [call.files.path(path) ?? path];
    const stream = followScript(call, path, (text) => shell.script(text, scope, path, args));
    scope.parameters = parameters;
    return stream ?? NOTHING;
  });
}

/** Runs whatever the name stands for: an alias, a function, a cmdlet, a script or a program. */
function dispatch(shell: Interpreter, invocation: Invocation, scope: Scope): Stream {
  const { line, objects } = shell;
  const typed = invocation.name.replace(/^microsoft\.powershell\.\w+\\/i, "");
  const name = textOf(stored(`alias:${typed}`, scope) ?? typed);
  const key = name.toLowerCase();
  if (["alias", "function"].some((drive) => scope.variables.get(keyOf(`${drive}:${typed}`))?.unsure))
    line.giveUp("program", invocation.source);
  const { block } = objects.of(isKnown(name) ? stored(`function:${name}`, scope) : name);
  if (block && line.skim?.isRepeatedBlock(block.source, wordsOf(invocation.args), line.steps)) {
    line.giveUp("program", invocation.source);
    return () => [line.holes.make(`$(${name})`)];
  }
  if (block) {
    const call = () => shell.call(block, scope, invocation);
    return line.skim ? line.skim.follow(block.source, wordsOf(invocation.args), call) : call();
  }
  if (invocation.dotted && key.endsWith(".ps1")) return dotSource(shell, invocation, scope);
  if (/^cd(\.\.|\\)$/.test(key))
    return dispatch(shell, { ...invocation, name: "cd", args: [{ value: key.slice(2) }] }, scope);
  const words = wordsOf(invocation.args);
  if (ALSO_IN_CMD.test(key) && words.some((word) => /^\/[a-z]$/i.test(word)))
    return runProgram(shell, { ...invocation, name: "cmd", args: [{ value: ["/c", key, ...words] }] }, scope);
  const found = cmdletNamed(key);
  const args = new BoundArguments(parametersOf(found?.[1].parameters ?? ""), invocation.args);
  const isCurl = /^(curl|wget)$/.test(key) && words.some((word) => /^-\w$/.test(word));
  const isProgram = !found || (ALSO_PROGRAMS.test(key) && (!args.fits || args.rest.length > 0 || isCurl));
  return isProgram
    ? runProgram(shell, { ...invocation, name }, scope)
    : runCmdlet(shell, found, args, invocation, scope);
}

export function runCommand(shell: Interpreter, invocation: Invocation, scope: Scope): Stream {
  const { stdin } = scope;
  const { input } = invocation;
  if (input) scope.stdin = () => asLines(input());
  scope.status = knowing(regardless(scope.status));
  const stream = shell.line.nested(() => dispatch(shell, invocation, scope));
  scope.stdin = stdin;
  return stream;
}
