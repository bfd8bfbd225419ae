import { basename, dirname, join } from "../../../core/paths.ts";
import { isKnown } from "../../expansion/holes.ts";
import { LIMITS } from "../../limits.ts";
import { isAnyFile, listingItem } from "../listing.ts";
import { PATH_PARTS } from "../members.ts";
import { isLike } from "../operators.ts";
import { itemsOf, NOTHING, type Stream } from "../values.ts";
import type { CmdletCall, Cmdlets } from "./cmdlet.ts";

export const PATHS = "LiteralPath|PSPath|LP= Include= Exclude= Force Credential=";

/** Whether a path gets past `-Filter`, `-Include` and `-Exclude`. */
export function isIncluded({ args }: CmdletCall, path: string): boolean {
  const matches = (glob: string) => isLike(basename(path), glob);
  const allows = (globs: string[]) => globs.length === 0 || globs.some((glob) => !isKnown(glob) || matches(glob));
  if (!isKnown(path) || isAnyFile(path)) return true;
  return allows(args.items("filter")) && allows(args.items("include")) && !args.items("exclude").some(matches);
}

/** What is in a folder: each entry where they are few, or else one item that stands for them all. */
export function contentsOf(call: CmdletCall, top: string, deep: boolean, names?: string[]): string[] {
  const { args, shell } = call;
  const { disk } = shell.line;
  const unwanted = args.has("file") ? "folder" : args.has("directory") ? "file" : undefined;
  const isListed = (path: string) => isIncluded(call, path) && !(unwanted && disk.kind(path) === unwanted);
  if (!deep) {
    const entries = disk.names(top).flatMap((name) => (name !== ".git" || args.has("force") ? join(top, name) : []));
    const listed = entries.filter(isListed);
    if (listed.length <= LIMITS.rounds) return listed;
  }
  const globs = [args.items("filter"), args.items("include"), names ?? []].find((list) => list.length > 0);
  const tests = unwanted || args.get("exclude") ? [isListed] : [];
  if (!deep) tests.push((path) => dirname(path) === top);
  const only = globs?.every(isKnown) ? globs : undefined;
  return [listingItem(shell, { top, only, tests, foldersOnly: unwanted === "file" })];
}

/** The variables that a path on the `Env:` drive names are printed, as by `printenv`. */
export function printEnvironment(call: CmdletCall): Stream | undefined {
  const words = [...call.args.items("path"), ...call.args.items("literalpath")];
  const names = words.flatMap((word) => /^env:[\\/]?(.*)/i.exec(word)?.[1] ?? []);
  if (names.length === 0) return undefined;
  if (call.args.has("name")) return () => [call.unknown()];
  return call.like("printenv", ...names.filter((name) => !/^\**$/.test(name)).map((name) => name.replaceAll("*", "")));
}

function children(call: CmdletCall): string[] {
  const { args, run, shell } = call;
  const deep = args.has("recurse") || args.get("depth") !== undefined;
  const typed = itemsOf(args.get("path")).map((word) => call.path(word));
  const isPattern = (word: string) => /[*?]/.test(basename(word));
  const listed = (word: string, names?: string[]): string[] => {
    const path = run.files.path(word);
    const { listing } = shell.objects.of(word);
    if (listing) return [word];
    if (path === undefined) return [call.unknown()];
    const kind = shell.line.disk.kind(path);
    const isItself = kind === "file" || (!deep && typed.some(isPattern));
    if (!isItself) return contentsOf(call, path, deep, names);
    return kind && isIncluded(call, path) && !args.has(kind === "file" ? "directory" : "file") ? [path] : [];
  };
  // With `-Recurse`, a wildcard at the end of the path is looked for at every depth.
  if (deep && typed.length > 0 && typed.every((word) => isPattern(word) && !/[*?]/.test(dirname(word))))
    return typed.flatMap((word) => listed(dirname(word), basename(word) === "*" ? undefined : [basename(word)]));
  const isGiven = args.get("path") ?? args.get("literalpath") ?? call.input;
  const found = (isGiven ? call.paths() : ["."]).flatMap((word) => listed(word));
  return args.has("name") ? found.map((path) => (isKnown(path) ? basename(path) : path)) : found;
}

const resolved = (call: CmdletCall): Stream => {
  const paths = call.paths().map((word) => call.run.files.path(word) ?? word);
  return printEnvironment(call) ?? Object.assign(() => paths, { holdsFiles: true });
};

/** The cmdlets that find files and work out paths. */
export const listings: Cmdlets = {
  "get-childitem gci dir ls": {
    parameters: `<Path> <Filter> ${PATHS} Recurse|S|R Depth= Name File|AF Directory|AD Hidden|AH|H ReadOnly System Attributes= FollowSymlink`,
    run: (call) =>
      printEnvironment(call) ?? Object.assign(() => children(call), { holdsFiles: !call.args.has("name") }),
  },
  "get-item gi": { parameters: `<Path> Filter= ${PATHS}`, run: resolved },
  "resolve-path rvpa": { parameters: `<Path> ${PATHS} Relative RelativeBasePath=`, run: resolved },
  "convert-path cvpa": { parameters: `<Path> ${PATHS}`, run: resolved },
  "join-path": {
    parameters: "<Path> <ChildPath> <AdditionalChildPath> Resolve",
    run(call) {
      const { args } = call;
      const below = [...args.items("childpath"), ...args.items("additionalchildpath"), ...args.rest.flat()];
      const joined = (top: string) => [top, ...below].join("/").replace(/[\\/]+/g, "/");
      return () => call.items("path").map(joined);
    },
  },
  "split-path": {
    parameters: "<Path> LiteralPath= Parent Leaf LeafBase Extension Qualifier NoQualifier Resolve IsAbsolute",
    run(call) {
      const parts = { leaf: "name", leafbase: "basename", extension: "extension", qualifier: "", isabsolute: "" };
      const part = PATH_PARTS.get(Object.entries(parts).find(([name]) => call.args.has(name))?.[1] ?? "parent");
      return () => call.paths().map((path) => (part && isKnown(path) ? part(path) : call.unknown()));
    },
  },
  "get-location gl pwd": { run: (call) => () => [call.run.effect.cwd ?? call.unknown()] },
  "new-temporaryfile": { run: (call) => () => [`${call.shell.line.facts.temp}/${call.unknown()}`] },
  "set-location sl cd chdir": { parameters: "<Path> LiteralPath= PassThru", run: (call) => move(call, "cd") },
  "push-location pushd": {
    parameters: "<Path> LiteralPath= PassThru StackName=",
    run: (call) => move(call, "pushd", "."),
  },
  "pop-location popd": { parameters: "PassThru StackName=", run: (call) => move(call, "popd") },
};

function move(call: CmdletCall, builtin: string, otherwise?: string): Stream {
  const { run, args } = call;
  const [folder = otherwise] = call.paths();
  if (folder === undefined && args.get("path") !== undefined) return NOTHING;
  const argv = folder === undefined ? [builtin] : [builtin, folder];
  run.here((scope) => run.line.runner.command(run.line, argv, scope, run.effect.source));
  return NOTHING;
}
