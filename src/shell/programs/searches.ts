import { escapeRegex } from "../../core/match/regex.ts";
import {
  globsOfType,
  type LineTest,
  portablePattern,
  RIPGREP_IGNORE_FILES,
  type TextSearch,
} from "../../core/match/text-search.ts";
import { anyWildcard } from "../../core/match/wildcard.ts";
import { within } from "../../core/paths.ts";
import type { Behaviour, Call, Programs } from "../call.ts";
import { isKnown, type WordTarget } from "../expansion/holes.ts";
import { LIMITS } from "../limits.ts";
import { filtered } from "./readers.ts";
import { regexOf } from "./text/sed-script.ts";

const isGrep = (call: Call) => call.name.endsWith("grep") || call.name === "git";
const pathsOf = (call: Call) => call.operands.slice(call.has("-e", "-f") ? 0 : 1);
const negated = (glob: string) => `!${glob}`;

function patternsOf(call: Call): string[] {
  return call.has("-e") ? call.values("-e") : call.operands.slice(0, 1);
}

/** The pattern as the source of a JavaScript regex, if it can be written as one. */
function sourceOf(call: Call, pattern: string): string | undefined {
  if (!isKnown(pattern)) return undefined;
  if (call.name === "fgrep" || call.has("-F", "-Q")) return escapeRegex(pattern);
  if (!isGrep(call) || call.has("-P")) return portablePattern(pattern);
  return regexOf(pattern, call.name === "egrep" || call.has("-E"))?.source;
}

function lineTest(call: Call): LineTest {
  const typed = patternsOf(call).flatMap((pattern) => pattern.split("\n"));
  const sources = typed.flatMap((pattern) => sourceOf(call, pattern) ?? []);
  const isUnknown = sources.length < typed.length || call.has("-f", "--passthru", "--not", "--pre", "--search-zip");
  const bounded = (source: string) =>
    call.has("--line-regexp") ? `^(?:${source})$` : call.has("-w") ? `(?<!\\w)(?:${source})(?!\\w)` : source;
  const smartCase = call.has("--smart-case") || (call.name === "ag" && !call.has("-s"));
  return {
    patterns: isUnknown || call.name === "zgrep" ? undefined : sources.map(bounded),
    ignoreCase: call.has("-i") || (smartCase && !/(?<!\\)[A-Z]/.test(typed.join())),
    invert: call.has("-v"),
    multiline: call.has("--multiline", "--null-data"),
  };
}

function globsOf(call: Call): string[] {
  const includes = [...call.values("--include", "--glob", "--iglob"), ...call.values("--type").flatMap(globsOfType)];
  const excludes = [
    ...call.values("--ignore"),
    // GNU grep compares only a folder's own name, so a path excludes nothing.
    ...call.values("--exclude-dir").flatMap((folder) => (/\/./.test(folder) ? [] : `${folder}/`)),
    ...call.values("--ignore-dir").map((folder) => `${folder}/`),
    ...call.values("--type-not").flatMap(globsOfType),
  ];
  // A glob that isn't known may ask for any file.
  return [...includes.map((glob) => (isKnown(glob) ? glob : "*")), ...excludes.map(negated)];
}

function skipsOf(call: Call): TextSearch["skips"] {
  const skips: TextSearch["skips"] = call.has("--text", "--binary-files") ? [] : ["binary"];
  if (call.name === "git") {
    if (call.has("--no-index", "--no-exclude-standard")) return skips;
    return [...skips, call.has("--untracked") ? "ignored" : "untracked"];
  }
  if (call.name !== "rg" && call.name !== "ag") return skips;
  const unrestricted = call.options.filter(({ names }) => names.includes("-u")).length;
  if (unrestricted === 0 && !call.has("--no-ignore", "--no-ignore-vcs", "--skip-vcs-ignores")) skips.push("ignored");
  if (unrestricted < (call.name === "rg" ? 2 : 1) && !call.has("--hidden")) skips.push("hidden");
  return skips;
}

/** What the command searches for under one of its paths. No `root` means that it was given none. */
function searchOf(call: Call, root: string | undefined): TextSearch {
  const printsLines = !call.has("--no-filename", "-o", "-A", "-B", "-C", "--heading", "--json", "--replace");
  const prefix = root === undefined ? "" : root.replace(/\/?$/, "/");
  return {
    ...lineTest(call),
    namesOnly: call.has("-l", "--files-without-match", "-c", "--count-matches", "-q"),
    globs: globsOf(call),
    exceptNames: call.values("--exclude"),
    ignoreFiles: call.name === "rg" ? RIPGREP_IGNORE_FILES : call.name === "ag" ? [".ignore"] : [],
    skips: skipsOf(call),
    prefix: printsLines && isKnown(prefix) ? prefix : undefined,
  };
}

/**
 * Returns a test for the paths that `grep` drops from a list. Their prefix depends on who printed them, so `^` is
 * ignored.
 */
function droppedPaths(call: Call): WordTarget["skips"] {
  const [pattern, another] = patternsOf(call);
  const { cwd } = call.scope;
  if (!pattern || another || !cwd || !isKnown(pattern) || pattern.includes("^") || call.has("-f")) return undefined;
  const extended = call.name !== "grep" || call.has("-E", "-P");
  return (file) => {
    const matches = regexOf(pattern, extended, call.has("-i") ? "i" : "")?.test(`./${within(cwd, file) ?? file}`);
    return matches === call.has("-v");
  };
}

/** Returns a test for the files that a search for plain words certainly won't list. */
function lacksPattern(call: Call): ((file: string) => boolean) | undefined {
  if (call.has("-v", "-f")) return undefined;
  const words = patternsOf(call)
    .flatMap((pattern) => pattern.split(/\\?\|/))
    .map((word) => word.replace(/\\[b<>]/g, "").replaceAll("\\.", "."));
  if (!words.every((word) => /^[\w\s.@/:='",-]+$/.test(word))) return undefined;
  const pattern = new RegExp(words.join("|"), call.has("-i", "-S") ? "i" : "");
  const excluded = anyWildcard(call.values("--exclude", "--exclude-dir"));
  const cwd = call.scope.cwd ?? "/";
  return (file) =>
    (within(cwd, file) ?? "").split("/").some(excluded) ||
    !pattern.test(call.line.facts.text(file, LIMITS.length) ?? "");
}

const search: Behaviour = (call) => {
  if (call.has("--files", "--list-files", "--filename-pattern")) return undefined;
  const paths = pathsOf(call);
  const recursive = !isGrep(call) || call.has("-r") || call.value("--directories") === "recurse";
  const globs = call.values("--include", "--glob", "--iglob").filter((glob) => glob[0] !== "!");
  const { stdin } = call.scope;
  const only = globs.length > 0 ? globs : undefined;
  const roots = paths.length === 0 && recursive && (!stdin || isGrep(call)) ? ["."] : paths;
  call.paths();
  for (const word of call.values("-f")) call.files.read(word);
  for (const root of roots) {
    // Without `-r`, grep skips a folder.
    if (recursive || call.files.kind(root) !== "folder")
      call.files.search(root, searchOf(call, paths.length > 0 ? root : undefined), recursive);
  }
  if (roots.length === 0 && !call.has("-A", "-B", "-C", "-o")) call.effect.filter = lineTest(call);
  if (!call.has("-l")) return () => filtered(call, stdin, droppedPaths(call));
  const found = roots.flatMap((root) => call.line.targets(root, call.scope.cwd) ?? []);
  const skips = lacksPattern(call);
  const listedBy = { ...searchOf(call, undefined), namesOnly: false, prefix: undefined };
  const targets = found.map((target) =>
    recursive ? { ...target, found: true, only: target.only ?? only, skips, listedBy } : target,
  );
  return call.unknownOutput(targets.length > 0 ? targets : undefined);
};

export const gitGrep: Behaviour = (call) => {
  const words = pathsOf(call);
  const afterDashes = call.operands.slice(call.beforeDashes ?? call.operands.length);
  const excluded = words.flatMap((word) => /^:(?:[!^]|\(exclude\))(.+)/.exec(word)?.[1] ?? []);
  const specs = words.filter((word) => word[0] !== ":");
  const paths = specs.filter((word) => !word.includes("*") && (call.files.kind(word) || afterDashes.includes(word)));
  // In a pathspec, `*` also matches a slash.
  const globs = specs.filter((word) => word.includes("*")).map((glob) => glob.replace(/\/\*(?!\*)/, "/**/*"));
  const revisions = specs.filter((word) => !word.includes("*") && !paths.includes(word));
  // Revisions that another command lists, as `$(git rev-list --all)` does, may be any.
  const commits = revisions.every(isKnown) ? revisions.map((revision) => ({ revision })) : ["history" as const];
  const stored = call.has("--cached") ? ["index" as const] : commits.length > 0 ? commits : undefined;
  const { cwd } = call.scope;
  const top = words.includes(":/") && cwd !== undefined ? call.line.disk.checkout(cwd) : ".";
  const read = (root: string, includes: string[]) =>
    call.files.search(
      root,
      { ...searchOf(call, root === top ? undefined : root), globs: [...includes, ...excluded.map(negated)], stored },
      true,
    );
  for (const path of paths) read(path, []);
  if (paths.length === 0 || globs.length > 0) read(top, globs);
};

const SHARED =
  "-A,--after-context= -B,--before-context= -m,--max-count= -l,--files-with-matches -c,--count -i,--ignore-case -v,--invert-match -w,--word-regexp -o,--only-matching";

export const searches: Programs = {
  "grep egrep fgrep zgrep": { options: "-F,--fixed-strings -z,--null-data", run: search },
  rg: { options: "-.,--hidden -d,--max-depth=", run: search },
  ag: {
    options: `${SHARED} -C,--context? -Q,-F,--literal -L,--files-without-match,--files-without-matches -g,--filename-pattern= -G,--file-search-regex= -u,--unrestricted -U,--skip-vcs-ignores --ignore= --ignore-dir= --depth=`,
    run: search,
  },
  ack: {
    options: `${SHARED} -C,--context? -Q,--literal -L,--files-without-match,--files-without-matches -g,--filename-pattern= -f,--list-files -h,--no-filename -t,--type= --ignore-dir= --smart-case`,
    run: search,
  },
};
