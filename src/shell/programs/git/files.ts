import type { FileState } from "../../../core/effect.ts";
import { basename } from "../../../core/paths.ts";
import type { Behaviour, Call } from "../../call.ts";
import { isKnown } from "../../expansion/holes.ts";
import { addLosses } from "../../files.ts";
import { applyPatch } from "../text/patches.ts";
import { listedNames } from "./listings.ts";
import { checkedOutSubmodules, submodulesOf } from "./submodules.ts";

const TRACKED: FileState[] = ["staged", "modified"];
const EVERY_STATE: FileState[] = [...TRACKED, "untracked", "ignored"];

/** Git would throw away files in these states: under the pathspecs or, with none, everywhere. */
function discards(
  call: Call,
  states: FileState[],
  pathspecs?: string[],
  dir = call.scope.remote ? undefined : call.scope.cwd,
): void {
  const { disk } = call.line;
  if (dir !== undefined && disk.newRepository(dir)) return;
  const saved = dir === undefined ? undefined : disk.saved.get(disk.checkout(dir));
  const left = states.filter(
    (state) => !(saved && (TRACKED.includes(state) || (saved === "all" && state === "untracked"))),
  );
  const resolved = pathspecs?.map((word) => (word[0] === ":" ? undefined : call.files.path(word)));
  const everywhere = !resolved || resolved.includes(undefined) || call.has("--pathspec-from-file");
  if (left.length === 0 || (!everywhere && resolved.length === 0)) return;
  addLosses(call.effect, [
    { kind: "changes", dir, states: left, paths: everywhere ? undefined : (resolved as string[]) },
  ]);
}

/** Git would throw away files in these states inside the submodules that the pathspecs name or, with none, in all. */
function discardsInSubmodules(call: Call, states: FileState[], pathspecs: string[], recursive = true): void {
  const submodules = submodulesOf(call, pathspecs, recursive);
  if (!submodules) discards(call, states);
  for (const root of submodules ?? []) discards(call, states, undefined, root);
}

/** The same as `discards`, for a command that enters submodules if an option or `submodule.recurse` says so. */
function discardsRecursively(call: Call, states: FileState[], pathspecs?: string[]): void {
  discards(call, states, pathspecs);
  const submodules = states.length > 0 && submodulesOf(call, pathspecs ?? [], true);
  if (!submodules || submodules.length === 0 || call.has("--no-recurse-submodules")) return;
  const configured = () => call.line.facts.gitConfig?.(call.scope.cwd ?? "/", "submodule.recurse");
  if (call.has("--recurse-submodules") || /^(true|yes|on|1)$/i.test(configured() ?? ""))
    for (const root of submodules) discards(call, TRACKED, undefined, root);
}

/** The last commit, a side of a merge or a rebase, or the main branch. Any other revision may hold anything. */
const SETTLED_REVISION =
  /^(@|(MERGE_|REBASE_|CHERRY_PICK_|ORIG_)?HEAD|@\{u(pstream)?\}|((origin|upstream)\/)?(main|master|trunk|develop|HEAD))$/;

function restores(call: Call, pathspecs: string[], states: FileState[], source = "HEAD"): void {
  const writing = { inPlace: true, restores: SETTLED_REVISION.test(source) } as const;
  discardsRecursively(call, states, call.has("--patch") && pathspecs.length === 0 ? undefined : pathspecs);
  for (const word of pathspecs) {
    if (call.files.kind(word) !== "folder" && word !== ".") call.files.write(word, writing);
    else if (call.has("--source") || (call.beforeDashes ?? 0) > 0 || call.operands.length > pathspecs.length)
      call.files.affect(word, true);
  }
}

function checkoutOf({ scope, line }: Call): string | undefined {
  return scope.cwd === undefined || scope.remote ? undefined : line.disk.checkout(scope.cwd);
}

function saves(call: Call, what: "tracked" | "all"): void {
  const checkout = checkoutOf(call);
  if (checkout !== undefined) call.line.disk.saved.set(checkout, what);
}

/** Git takes a name for a branch if there is one, and otherwise for a path, which may be that of a deleted file. */
function namesPath(call: Call, word: string): boolean {
  if (/^\.\.?(\/|$)|^:|\*/.test(word) || call.has("--ours", "--theirs")) return true;
  if (call.files.kind(word) === undefined && !/\.(?!x$)[a-z]{1,5}$/.test(word)) return false;
  const checkout = checkoutOf(call);
  return checkout === undefined || !call.line.facts.branches(checkout, "all")?.includes(word);
}

export function checkoutOperands(call: Call): { ref?: string; paths: string[] } {
  const [first] = call.operands;
  const startsWithPath = () => first !== undefined && !call.has("-b", "-B", "--track") && namesPath(call, first);
  const refs = call.beforeDashes ?? (startsWithPath() ? 0 : 1);
  return { ref: refs > 0 ? first : undefined, paths: call.operands.slice(refs) };
}

const add: Behaviour = (call) => {
  const checkout = checkoutOf(call);
  const paths = call.paths().map((word) => call.files.path(word));
  const everything = paths.length === 0 ? call.has("--all") : paths.includes(checkout);
  if (checkout !== undefined && everything && !call.has("--dry-run", "--update", "--patch", "-N")) {
    call.line.disk.staged.add(checkout);
  }
};

const commit: Behaviour = (call) => {
  call.feed(call.values("--file"));
  if (call.has("--dry-run") || call.operands.length > 0) return;
  if (call.line.disk.staged.has(checkoutOf(call) ?? "")) saves(call, "all");
  else if (call.has("--all")) saves(call, "tracked");
};

const stash: Behaviour = (call) => {
  const [, command = "push"] = call.commands;
  if (call.commands.length === 1) call.effect.forms.push({ ...call.form, commands: [["stash"], ["push"]] });
  if (["pop", "apply", "branch"].includes(command)) call.line.disk.saved.clear();
  if (command === "drop") {
    const ref = (call.operands[0] ?? "0").replace(/^\d+$/, "stash@{$&}");
    // An earlier command of the line may change the files, or which stash has this number.
    const isFirst = call.line.effects.every(
      (each) => each === call.effect || each.kind === "line" || (each.kind === "run" && each.names.includes("cd")),
    );
    const isSettled = isFirst && isKnown(ref) && !call.scope.remote;
    call.effect.losses = [{ kind: "stash", dir: isSettled ? call.scope.cwd : undefined, ref }];
  }
  if ((command !== "push" && command !== "save") || call.scope.remote) return;
  const states = [...TRACKED];
  if (call.has("-u", "-a")) states.push("untracked");
  if (call.has("-a")) states.push("ignored");
  // The operands of `save` are its message.
  const pathspecs = command === "push" ? call.operands : [];
  const paths = pathspecs.length > 0 ? pathspecs.flatMap((word) => call.files.path(word) ?? []) : undefined;
  call.effect.shelves = [{ kind: "changes", dir: call.scope.cwd, states, paths }];
  if (!paths && !call.has("--keep-index", "--patch", "--staged")) saves(call, call.has("-u", "-a") ? "all" : "tracked");
};

const readsPaths: Behaviour = (call) => {
  if (
    call.has("--stat", "--name-only", "--name-status", "--quiet") ||
    (call.commands[0] === "log" && !call.has("--patch"))
  )
    return;
  for (const [index, word] of call.operands.entries()) {
    // In `HEAD:path`, the path starts at the checkout's root unless it starts with `./` or `../`.
    const inCommit = /^[^:]*:(?:\d:)?(.+)$/.exec(word)?.[1];
    const checkout = inCommit && checkoutOf(call);
    if (inCommit && checkout) call.files.read(/^\.\.?\//.test(inCommit) ? inCommit : `${checkout}/${inCommit}`);
    else if (call.files.kind(word) === "file" || index >= (call.beforeDashes ?? Infinity)) call.files.read(word);
  }
};

/** What is staged during a merge is the merge's own result, which is what aborting is meant to drop. */
const abort: Behaviour = (call) => {
  call.feed(call.values("--file"));
  if (call.has("--abort", "--skip")) discards(call, ["modified"]);
};

/** A word that stands for the listed files: by name where the pathspecs are globs, and otherwise by folder. */
const listFiles: Behaviour = (call) => {
  const { operands, options, line, scope } = call;
  const isPlain = options.every(({ names }) => /^(-[Cczo]|--(others|exclude-standard)?)$/.test(names[0] ?? ""));
  if (!isPlain || operands.some((word) => word[0] === ":")) return listedNames(call);
  const skips = call.has("-o", "--others") ? (file: string) => line.facts.committed(file) : undefined;
  const targets = (operands.length > 0 ? operands : ["."]).flatMap((word) => {
    const only = word.includes("*") ? [basename(word)] : undefined;
    const folder = only ? word.replace(/[^/]*\*.*/, "") || "." : word;
    return line.targets(folder, scope.cwd)?.map((target) => ({ ...target, found: true, only, skips })) ?? [];
  });
  return call.unknownOutput(targets.length > 0 ? targets : undefined);
};

export const fileCommands: Record<string, Behaviour> = {
  add,
  "ls-files": listFiles,
  reset(call) {
    if (call.has("--hard", "--merge")) discardsRecursively(call, TRACKED);
  },
  checkout(call) {
    const { ref, paths } = checkoutOperands(call);
    if (paths.length > 0 || call.has("--patch", "--pathspec-from-file")) {
      // Taking one side of a conflict is how a merge is resolved; the conflicted file isn't anyone's work.
      restores(call, paths, call.has("--ours", "--theirs") ? [] : ref ? TRACKED : ["modified"], ref);
    } else if (call.has("--force")) discardsRecursively(call, TRACKED);
  },
  switch(call) {
    if (call.has("--force")) discardsRecursively(call, TRACKED);
  },
  restore(call) {
    const staged = call.has("--staged");
    if (staged && !call.has("--worktree")) return;
    restores(
      call,
      call.paths(),
      call.has("--ours", "--theirs") ? [] : staged ? TRACKED : ["modified"],
      call.value("--source"),
    );
  },
  clean(call) {
    if (call.has("--dry-run")) return;
    const states: FileState[] = call.has("-X") ? [] : ["untracked"];
    if (call.has("-x", "-X")) states.push("ignored");
    discards(call, states, call.operands.length > 0 ? call.paths() : ["."]);
    if (call.has("--force"))
      for (const word of call.operands)
        if (call.files.kind(word) === "file") call.files.remove(word, { recoverable: true });
  },
  rm(call) {
    if (call.has("--cached", "--dry-run")) return;
    if (call.has("--force") && call.operands.length > 0) {
      discards(call, TRACKED, call.operands);
      discardsInSubmodules(call, EVERY_STATE, call.operands);
    }
    for (const word of call.paths()) call.files.remove(word, { recursive: call.has("-r"), recoverable: true });
  },
  mv(call) {
    if (!call.has("--dry-run"))
      call.files.transfer(call.paths().slice(0, -1), call.operands.at(-1) ?? "", { move: true });
  },
  stash,
  commit,
  tag: (call) => call.feed(call.values("--file")),
  apply(call) {
    if (call.has("--check", "--stat", "--numstat", "--summary", "--cached") && !call.has("--apply")) return;
    for (const word of call.operands.length > 0 ? call.operands : ["-"]) {
      applyPatch(call, call.files.reader(word)() ?? "", Number(call.value("-p") ?? 1), call.has("--reverse"));
    }
  },
  "worktree remove"(call) {
    const folder = call.files.path(call.operands[0] ?? "");
    // A worktree may also be named by the end of its path, and then we can't tell which it is.
    const dir = folder !== undefined && call.line.facts.checkout(folder) === folder ? folder : undefined;
    const dirs = [dir, ...(dir === undefined ? [] : checkedOutSubmodules(call.line.facts, dir, true))];
    if (call.has("--force"))
      call.effect.losses = dirs.map((each) => ({ kind: "changes", dir: each, states: [...TRACKED, "untracked"] }));
  },
  "submodule deinit"(call) {
    if (call.has("--force") && (call.has("--all") || call.operands.length > 0))
      discardsInSubmodules(call, EVERY_STATE, call.operands);
  },
  "submodule update"(call) {
    if (call.has("-f", "--force") && !call.has("--merge", "--rebase"))
      discardsInSubmodules(call, TRACKED, call.operands, call.has("--recursive"));
  },
  "checkout-index"(call) {
    if (call.has("-f", "--force")) discards(call, ["modified"], call.has("-a", "--all") ? undefined : call.operands);
  },
  "read-tree"(call) {
    if (call.has("--reset") && call.has("-u")) discardsRecursively(call, TRACKED);
  },
  merge: abort,
  rebase: abort,
  "cherry-pick": abort,
  revert: abort,
  am: abort,
  show: readsPaths,
  diff: (call) => (call.has("--name-only") ? listedNames(call) : readsPaths(call)),
  log: readsPaths,
  blame: readsPaths,
  "cat-file": readsPaths,
};
