import { ancestors, within } from "../../core/paths.ts";
import type { Behaviour, Call, Programs } from "../call.ts";
import type { WordTarget } from "../expansion/holes.ts";
import { type FindAction, FindExpression } from "./find-expression.ts";

/** A word that stands for whatever is found under the roots. */
function results(
  call: Call,
  roots: string[],
  only?: string[],
  skips?: (root: string, top: string) => WordTarget["skips"],
): string {
  const targets: WordTarget[] = [];
  for (const root of roots.length > 0 ? roots : ["."]) {
    const tops = call.line.targets(root, call.scope.cwd);
    if (!tops) return call.line.holes.make("{}");
    for (const top of tops) {
      targets.push({
        ...top,
        found: true,
        entersGit: call.name === "find",
        only: only ?? top.only,
        skips: top.found ? undefined : skips?.(root, top.path),
      });
    }
  }
  return call.line.holes.make("{}", targets);
}

/** The paths that find meets on its way from a root down to a file, spelled as it prints them. */
function trail(root: string, top: string, file: string): string[] {
  return [...ancestors(file)]
    .flatMap((path) => within(top, path) ?? [])
    .map((below) => (below ? `${root.replace(/\/$/, "")}/${below}` : root))
    .reverse();
}

const findFiles: Behaviour = (call) => {
  const args = call.args.slice(call.args.findIndex((word) => !/^-([HLPEsxf]|O\d)$/.test(word)));
  const start = args.findIndex((word) => /^[-(!]/.test(word));
  const roots = start < 0 ? args : args.slice(0, start);
  const expression = new FindExpression(args.slice(roots.length));
  const found = (action: FindAction) => {
    const skips = (root: string, top: string) => (file: string) => !expression.mayReach(action, trail(root, top, file));
    const names = action.names?.map((name) => call.line.holes.show(name));
    return results(call, roots, names, expression.narrowsByPlace ? skips : undefined);
  };
  for (const action of expression.actions) {
    if (action.kind === "delete") {
      call.files.remove(found(action), { recursive: true, recoverable: expression.findsOnlyEmptyFolders });
    } else if (action.kind === "run") {
      const hole = found(action);
      const argv = action.command.map((word) => word.replaceAll("{}", hole));
      // `-execdir` works in the folder of each file found.
      call.exec(argv, call.args.some((word) => /^-(exec|ok)dir$/.test(word)) ? { cwd: undefined } : undefined);
    }
  }
  for (const [at, word] of args.entries()) if (/^-f(print[0f]?|ls)$/.test(word)) call.files.write(args[at + 1] ?? "");
  const [printed, another] = expression.actions.filter(({ kind }) => kind === "print");
  if (!printed) return undefined;
  return () => (another ? results(call, roots) : found(printed));
};

/** The names that `fd` can find, where its pattern or extensions tell. */
function fdNames(call: Call, pattern = ""): string[] | undefined {
  if (call.has("-e")) return call.values("-e").map((extension) => `*.${extension}`);
  if (pattern && call.has("-g")) return [pattern];
  return /^[\w-]+$/.test(pattern) ? [`*${pattern}*`] : undefined;
}

const fd: Behaviour = (call) => {
  const start = call.args.findIndex((word) => /^(-x|-X|--exec(-batch)?)$/.test(word));
  const command = start < 0 ? [] : call.args.slice(start + 1);
  const [pattern, ...roots] = call.operands.filter((word) => !command.includes(word));
  const hole = results(call, roots, fdNames(call, pattern));
  const filled = command.map((word) => word.replaceAll("{}", hole));
  if (command.length > 0) call.exec(command.some((word) => word.includes("{}")) ? filled : [...command, hole]);
  return hole;
};

export const find: Programs = {
  "find gfind": { options: "-name= -iname= -path= -type= -maxdepth= -mindepth= -delete", run: findFiles },
  "fd fdfind": { options: "-e,--extension= -t,--type= -E,--exclude= -d,--max-depth= -g,--glob", run: fd },
};
