import type { FileState } from "../../core/effect.ts";
import type { Behaviour, Call } from "../call.ts";
import { addLosses } from "../files.ts";
import { applyPatch } from "./patches.ts";

const TRACKED: FileState[] = ["staged", "modified"];

/** Git would throw away files in these states: under the pathspecs or, with none, everywhere. */
function discards(call: Call, states: FileState[], pathspecs?: string[], folder = call.scope.cwd): void {
  const { disk } = call.line;
  const dir = call.scope.remote ? undefined : folder;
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

function restores(call: Call, pathspecs: string[], states: FileState[]): void {
  discards(call, states, call.has("--patch") && pathspecs.length === 0 ? undefined : pathspecs);
  for (const word of pathspecs) {
    if (call.files.kind(word) !== "folder" && word !== ".") call.files.write(word, { inPlace: true });
    else if (call.has("--source") || (call.beforeDashes ?? 0) > 0 || call.operands.length > pathspecs.length)
      call.files.affect(word, true);
  }
}

function saves(call: Call, what: "tracked" | "all"): void {
  const { cwd } = call.scope;
  if (cwd !== undefined && call.operands.length === 0) call.line.disk.saved.set(call.line.disk.checkout(cwd), what);
}

/** Without `--`, the first operand of `git checkout` is a path only if there is such a file. */
export function checkoutOperands(call: Call): { ref?: string; paths: string[] } {
  const [first] = call.operands;
  const isPath =
    first !== undefined &&
    (first === "." || /[*]|^:/.test(first) || call.has("--ours", "--theirs") || call.files.kind(first) !== undefined);
  const refs = call.beforeDashes ?? (isPath && !call.has("-b", "-B") ? 0 : 1);
  return { ref: refs > 0 ? first : undefined, paths: call.operands.slice(refs) };
}

const readsPaths: Behaviour = (call) => {
  if (
    call.has("--stat", "--name-only", "--name-status", "--quiet") ||
    (call.commands[0] === "log" && !call.has("--patch"))
  )
    return;
  for (const word of call.operands) {
    const inCommit = /^[^:]*:(?:\d:)?(.+)$/.exec(word)?.[1];
    if (inCommit && call.scope.cwd !== undefined)
      call.files.read(
        inCommit[0] === "." && /^\.\.?\//.test(inCommit)
          ? inCommit
          : `${call.line.disk.checkout(call.scope.cwd)}/${inCommit}`,
      );
    else if (call.files.kind(word) === "file" || call.beforeDashes !== undefined) call.files.read(word);
  }
};

const abort: Behaviour = (call) => {
  if (call.has("--abort", "--skip")) discards(call, TRACKED);
};

export const fileCommands: Record<string, Behaviour> = {
  add: (call) => void call.paths(),
  reset(call) {
    if (call.has("--hard", "--merge")) discards(call, TRACKED);
  },
  checkout(call) {
    const { ref, paths } = checkoutOperands(call);
    if (paths.length > 0 || call.has("--patch", "--pathspec-from-file")) {
      // Taking one side of a conflict is how a merge is resolved; the conflicted file isn't anyone's work.
      restores(call, paths, call.has("--ours", "--theirs") ? [] : ref ? TRACKED : ["modified"]);
    } else if (call.has("--force")) discards(call, TRACKED);
  },
  switch(call) {
    if (call.has("--force")) discards(call, TRACKED);
  },
  restore(call) {
    const staged = call.has("--staged");
    if (staged && !call.has("--worktree")) return;
    restores(call, call.paths(), call.has("--ours", "--theirs") ? [] : staged ? TRACKED : ["modified"]);
  },
  clean(call) {
    if (call.has("--dry-run")) return;
    const states: FileState[] = call.has("-X")
      ? ["ignored"]
      : call.has("-x")
        ? ["untracked", "ignored"]
        : ["untracked"];
    discards(call, states, call.operands.length > 0 ? call.paths() : ["."]);
    if (call.has("--force"))
      for (const word of call.operands)
        if (call.files.kind(word) === "file") call.files.remove(word, { recoverable: true });
  },
  rm(call) {
    if (call.has("--cached", "--dry-run")) return;
    if (call.has("--force")) discards(call, TRACKED, call.operands);
    for (const word of call.paths()) call.files.remove(word, { recursive: call.has("-r"), recoverable: true });
  },
  mv(call) {
    if (!call.has("--dry-run"))
      call.files.transfer(call.paths().slice(0, -1), call.operands.at(-1) ?? "", { move: true });
  },
  stash(call) {
    if (call.commands.length === 1) call.effect.forms.push({ ...call.form, commands: [["stash"], ["push"]] });
    const pushes = ["push", "save", undefined].includes(call.commands[1]);
    const states: FileState[] = [
      ...TRACKED,
      ...(call.has("-u", "-a") ? ["untracked" as const] : []),
      ...(call.has("-a") ? ["ignored" as const] : []),
    ];
    const paths =
      call.commands[1] !== "save" && call.operands.length > 0
        ? call.operands.flatMap((word) => call.files.path(word) ?? [])
        : undefined;
    if (pushes && !call.scope.remote) call.effect.shelves = [{ kind: "changes", dir: call.scope.cwd, states, paths }];
    if (!pushes) call.line.disk.saved.clear();
    else if (!call.has("--keep-index", "--patch", "--staged")) saves(call, call.has("-u", "-a") ? "all" : "tracked");
  },
  commit(call) {
    call.feed(call.values("--file"));
    if (call.has("--all") && !call.has("--dry-run")) saves(call, "tracked");
  },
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
    if (call.has("--force")) call.effect.losses = [{ kind: "changes", dir, states: [...TRACKED, "untracked"] }];
  },
  "submodule deinit"(call) {
    if (call.has("--force")) discards(call, TRACKED, call.has("--all") ? undefined : call.operands);
  },
  "checkout-index"(call) {
    if (call.has("-f", "--force")) discards(call, ["modified"], call.has("-a", "--all") ? undefined : call.operands);
  },
  "read-tree"(call) {
    if (call.has("--reset") && call.has("-u")) discards(call, TRACKED);
  },
  merge: abort,
  rebase: abort,
  "cherry-pick": abort,
  revert: abort,
  am: abort,
  show: readsPaths,
  diff: readsPaths,
  log: readsPaths,
  blame: readsPaths,
  grep: readsPaths,
  "cat-file": readsPaths,
};
