import type { Behaviour, Call, Programs } from "../call.ts";
import { parameter } from "../expansion/parameters.ts";

function enter({ scope, line, effect }: Call, folder: string | undefined, mayFail = false): void {
  const from = scope.cwd;
  scope.previous = from;
  scope.cwd = folder;
  scope.cwdGlob = undefined;
  scope.variables.delete("PWD");
  scope.variables.delete("OLDPWD");
  if (folder === undefined) return;
  const fails = mayFail || line.disk.kind(folder) !== "folder";
  if (fails && from !== undefined && line.disk.kind(from) === "folder") scope.fallback ??= from;
  else if (line.disk.entry(folder)?.unsure) line.giveUp("path", effect.source);
}

/** The folder that a word leads to, looked for along `CDPATH` if the line sets that. */
function destination({ scope, line }: Call, word: string): string | undefined {
  if (word === "-") return line.path(parameter("OLDPWD", scope, line)?.[0] ?? "", scope.cwd);
  const bases = /^(\/|\.\.?(\/|$))/.test(word) ? [] : (scope.variable("CDPATH")?.values?.[0]?.split(":") ?? []);
  const found = bases.map((base) => line.path(`${base || "."}/${word}`, scope.cwd));
  return found.find((path) => path && line.disk.kind(path) === "folder") ?? line.path(word, scope.cwd);
}

function changeDirectory(call: Call, word: string): string {
  const { scope } = call;
  if (scope.remote || word === "") return "";
  // With a second operand, as in `cd My Files`, most shells refuse.
  enter(call, destination(call, word), call.operands.length > 1);
  scope.cwdGlob = call.line.holes.strip(word, "*");
  return word === "-" ? `${scope.cwd ?? call.unknownOutput()}\n` : "";
}

/** The place in the stack that `+1` or `-0` names, counted from the current folder. */
function placeIn({ args, scope }: Call): number | undefined {
  const word = args.find((arg) => /^[-+]\d+$/.test(arg));
  return word === undefined ? undefined : word[0] === "+" ? Number(word) : scope.pushed.length + Number(word);
}

const pushd: Behaviour = (call) => {
  const { scope } = call;
  const [place, [word], stack] = [placeIn(call), call.operands, [scope.cwd, ...scope.pushed]];
  if (place === undefined && word !== undefined) {
    scope.pushed = call.has("-n") ? [destination(call, word), ...scope.pushed] : stack;
    if (!call.has("-n")) changeDirectory(call, word);
    return;
  }
  const turned =
    place === undefined ? [stack[1], stack[0], ...stack.slice(2)] : [...stack.slice(place), ...stack.slice(0, place)];
  enter(call, turned[0]);
  scope.pushed = turned.slice(1);
};

const popd: Behaviour = (call) => {
  const { scope } = call;
  const place = placeIn(call) ?? (call.has("-n") ? 1 : 0);
  if (place === 0) enter(call, scope.pushed[0]);
  scope.pushed = scope.pushed.toSpliced(Math.max(place - 1, 0), 1);
};

/** The builtins that move the shell. */
export const directories: Programs = {
  cd: {
    options: "",
    run: (call) =>
      changeDirectory(call, call.operands[0] ?? parameter("HOME", call.scope, call.line)?.[0] ?? call.unknownOutput()),
  },
  pushd: { options: "-n", run: pushd },
  popd: { options: "-n", run: popd },
};
