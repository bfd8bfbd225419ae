import type { BranchTarget } from "../../../core/effect.ts";
import { basename } from "../../../core/paths.ts";
import type { Behaviour, Call } from "../../call.ts";
import { isKnown } from "../../expansion/holes.ts";
import { checkoutOperands } from "./files.ts";

function named(ref: string): BranchTarget {
  if (!isKnown(ref)) return "unknown";
  return ref.includes("*") ? "all" : { name: ref.replace(/^(refs\/)?heads\//, "") };
}

/** The branch that is checked out at this point of the line. */
function current({ effect, line, scope }: Call): string | undefined {
  const [switched] = effect.branches ?? [];
  if (switched) return typeof switched === "object" ? switched.name : undefined;
  return scope.cwd === undefined || scope.remote ? undefined : line.facts.branches(scope.cwd)?.[0];
}

const push: Behaviour = (call) => {
  const refspecs = call.operands.slice(call.has("--repo") ? 0 : 1);
  const onlyDeletes = call.has("--delete", "-d");
  if (refspecs.some((refspec) => /^\+|:\+/.test(refspec))) call.imply("--force", "-f");
  if (refspecs.some((refspec) => /^\+?:./.test(refspec))) call.imply("--delete", "-d");
  const destinations = refspecs.map((refspec) => refspec.slice(refspec.lastIndexOf(":") + 1).replace(/^\+/, ""));
  const sources = refspecs.flatMap((refspec) => /^\+?([^:]+)/.exec(call.line.holes.show(refspec))?.[1] ?? []);
  call.effect.push = {
    remote: call.operands[0],
    sources: onlyDeletes ? [] : refspecs.length > 0 ? sources : [call.has("--all", "--mirror") ? "--branches" : "HEAD"],
  };
  const here = call.effect.branches;
  if (call.has("--all", "--mirror")) call.effect.branches = ["all"];
  else if (refspecs.length === 0) call.effect.branches = call.has("--tags") ? [] : (here ?? ["pushed"]);
  else
    call.effect.branches = destinations.map((ref) =>
      named(/^(HEAD|@)$/.test(ref) ? (current(call) ?? call.line.holes.make(ref)) : ref),
    );
  // `git push origin main` also names `+main` and `HEAD:main`.
  const operands = call.form.operands.map((operand, index) => {
    const target = call.effect.branches?.[index - (call.operands.length - refspecs.length)];
    return refspecs.length > 0 && typeof target === "object" ? { text: target.name } : operand;
  });
  if (operands.some(({ text }, index) => text !== call.form.operands[index]?.text))
    call.effect.forms.push({ ...call.form, operands });
};

const branch: Behaviour = (call) => {
  if (call.has("--show-current")) return () => current(call) ?? call.unknownOutput();
  for (const [forced, plain, short] of [
    ["-D", "--delete", "-d"],
    ["-M", "--move", "-m"],
  ] as const) {
    if (call.has(plain) && call.has("--force")) call.imply(forced);
    if (!call.has(forced)) continue;
    call.imply(plain, short);
    call.imply("--force", "-f");
  }
  const renamesCurrent = call.has("--move") && call.operands.length === 1;
  const targets = call.has("--delete") ? call.operands : call.operands.slice(0, 1);
  if (renamesCurrent) switchTo(call, call.operands[0]);
  else if (targets.length > 0) call.effect.branches = targets.map(named);
  if (call.has("-D") && !call.has("--remotes") && call.effect.elsewhere !== "repository") {
    const dir = call.scope.remote ? undefined : call.scope.cwd;
    call.effect.losses = call.operands.map((name) => ({
      kind: "commits",
      dir: isKnown(name) ? dir : undefined,
      branch: name,
    }));
  }
  return undefined;
};

function switchTo(call: Call, name: string | undefined): void {
  const folder = call.scope.cwd;
  if (name === undefined || folder === undefined || call.scope.remote) return;
  const known = isKnown(name) && name !== "-" && !call.has("--detach");
  call.line.disk.branches.set(call.line.disk.checkout(folder), known ? name : undefined);
}

/** `--track origin/topic` makes the branch `topic`. */
function localName(call: Call, ref: string | undefined): string | undefined {
  return call.has("--track") ? ref?.replace(/^[^/]+\//, "") : ref;
}

const addWorktree: Behaviour = (call) => {
  const [folder = "", start] = call.operands;
  const path = call.files.path(folder);
  if (path === undefined) return;
  const name = call.value("-b", "-B") ?? start ?? basename(path);
  call.line.disk.addWorktree(path, isKnown(name) ? name : undefined);
};

export const branchCommands: Record<string, Behaviour> = {
  push,
  branch,
  "worktree add": addWorktree,
  switch: (call) =>
    switchTo(call, call.value("--create", "--force-create", "--orphan") ?? localName(call, call.operands[0])),
  checkout(call) {
    const { ref, paths } = checkoutOperands(call);
    switchTo(
      call,
      call.value("-b", "-B", "--orphan") ?? (paths.length === 0 && ref !== "HEAD" ? localName(call, ref) : undefined),
    );
  },
  "rev-parse"(call) {
    const { cwd } = call.scope;
    if (call.has("--show-toplevel") && cwd !== undefined) return call.line.disk.checkout(cwd);
    return call.has("--abbrev-ref") && call.operands.join() === "HEAD" ? current(call) : undefined;
  },
  "symbolic-ref": (call) => (call.has("--short") && call.operands.join() === "HEAD" ? current(call) : undefined),
};
