import type { Behaviour, Call, Programs } from "../call.ts";

const RUNS = /^-(exec|ok)(dir)?$/;
const TAKES_VALUE =
  /^-(i?(l?name|path|wholename|regex)|[acm](time|min|newer)|newer\w*|(max|min)depth|x?type|size|perm|user|group|[ug]id|inum|links|samefile|fstype|regextype|printf|fprint0?|fls|used)$/;

/** A word that stands for whatever is found under the roots. */
function results(call: Call, roots: string[], only: string[] | undefined): string {
  const found = (roots.length > 0 ? roots : ["."]).map((root) => call.line.targets(root, call.scope.cwd));
  const targets = found
    .flatMap((each) => each ?? [])
    .map((target) => ({ ...target, found: true, only: only ?? target.only }));
  return call.line.holes.make("{}", found.includes(undefined) ? undefined : targets);
}

const findFiles: Behaviour = (call) => {
  const args = call.args.slice(call.args.findIndex((word) => !/^-([HLPEsxf]|O\d)$/.test(word)));
  const start = args.findIndex((word) => /^[-(!]/.test(word));
  const roots = start < 0 ? args : args.slice(0, start);
  // Names narrow the search only while each side of every `-o` has one.
  let names: string[] = [];
  let [named, narrowed, empty] = [false, true, false];
  const found = () => results(call, roots, narrowed && named ? names : undefined);
  for (let at = roots.length; at < args.length; at++) {
    const word = args[at] as string;
    const negated = /^(!|-not)$/.test(args[at - 1] ?? "");
    if (/^-i?name$/.test(word) && !negated && !insideNegation(args, at)) {
      names = [...names, call.line.holes.show(args[at + 1] ?? "*")];
      named = true;
    } else if (word === "-prune" && /^-or?$/.test(args[at + 1] ?? "")) {
      [names, named, narrowed] = [[], false, true];
      at++;
    } else if (/^-or?$/.test(word) && !insideNegation(args, at)) [narrowed, named] = [narrowed && named, false];
    else if (word === "-empty") empty = !negated && args[args.indexOf("-type") + 1] === "d";
    else if (word === "-delete") call.files.remove(found(), { recursive: true, recoverable: empty });
    else if (RUNS.test(word)) {
      const length = args
        .slice(at)
        .findIndex((each, index) => each === ";" || (each === "+" && args[at + index - 1] === "{}"));
      const command = args.slice(at + 1, length < 0 ? undefined : at + length);
      const hole = found();
      call.exec(command.map((each) => each.replaceAll("{}", hole)));
      at += command.length + 1;
    }
    if (TAKES_VALUE.test(word)) at++;
  }
  return found;
};

/** Inside `! ( … )`. */
function insideNegation(args: string[], at: number): boolean {
  const open = args.lastIndexOf("(", at);
  return open > args.lastIndexOf(")", at) && /^(!|-not)$/.test(args[open - 1] ?? "");
}

const fd: Behaviour = (call) => {
  const start = call.args.findIndex((word) => /^(-x|-X|--exec(-batch)?)$/.test(word));
  const command = start < 0 ? [] : call.args.slice(start + 1);
  const [pattern, ...roots] = call.operands.filter((word) => !command.includes(word));
  const extensions = call.values("-e").map((extension) => `*.${extension}`);
  const byName =
    pattern !== undefined && call.has("-g") ? [pattern] : /^[\w-]+$/.test(pattern ?? "") ? [`*${pattern}*`] : undefined;
  const hole = results(call, roots, extensions.length > 0 ? extensions : byName);
  if (command.length > 0)
    call.exec(command.includes("{}") ? command.map((word) => (word === "{}" ? hole : word)) : [...command, hole]);
  return hole;
};

export const find: Programs = {
  "find gfind": { options: "-name= -iname= -path= -type= -maxdepth= -mindepth= -delete", run: findFiles },
  "fd fdfind": { options: "-e,--extension= -t,--type= -E,--exclude= -d,--max-depth= -g,--glob", run: fd },
};
