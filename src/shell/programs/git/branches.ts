import type { BranchTarget } from "../../../core/effect.ts";
import { memo } from "../../../core/memo.ts";
import { basename } from "../../../core/paths.ts";
import type { Behaviour, Call } from "../../call.ts";
import { isKnown } from "../../expansion/holes.ts";
import { checkoutOperands } from "./files.ts";

/** The tags and branches that the earlier commands of a line have made. */
const refsMadeBy = memo((_: Call["line"]) => new Map<string, "tag" | "branch">());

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

/** The tag that a refspec updates, if it isn't a branch. */
function tagIn(call: Call, refspec: string, deletes: boolean): string | undefined {
  const [source = "", name = source] = refspec.replace(/^\+/, "").split(":");
  const explicit = /^(?:refs\/)?tags\/(.+)/.exec(name)?.[1];
  if (explicit !== undefined || call.operands[call.operands.indexOf(refspec) - 1] === "tag") return explicit ?? name;
  const { cwd, remote } = call.scope;
  const isPlain = isKnown(name) && (source === "" || source === name) && !/^(HEAD|@)$|^refs\/|\*/.test(name);
  if (!isPlain || cwd === undefined || remote || name === current(call)) return undefined;
  const { facts } = call.line;
  const made = refsMadeBy(call.line).get(name);
  if (made) return made === "tag" ? name : undefined;
  if (facts.hasTag?.(cwd, name)) return name;
  // An earlier command, such as `npm version`, may make the tag. What is deleted may be the remote's own branch.
  const mayBeNew = !deletes && source !== "" && /(^|[@/-])v?\d+\.\d+\.\d/.test(name);
  return mayBeNew && facts.branches(cwd, "all")?.includes(name) === false ? name : undefined;
}

const push: Behaviour = (call) => {
  const first = call.has("--repo") ? 0 : 1;
  // In `git push origin tag v1`, the word `tag` only says what the next one is.
  const refspecs = call.operands.slice(first).filter((word, index, all) => word !== "tag" || index === all.length - 1);
  const onlyDeletes = call.has("--delete", "-d");
  const tags = refspecs.map((refspec) => tagIn(call, refspec, onlyDeletes));
  if (!onlyDeletes && refspecs.some((refspec, index) => tags[index] && !/^\+?:/.test(refspec))) call.imply("--tags");
  if (refspecs.some((refspec) => /^\+|:\+/.test(refspec))) call.imply("--force", "-f");
  if (refspecs.some((refspec) => /^\+?:./.test(refspec))) call.imply("--delete", "-d");
  const destinations = refspecs.map((refspec) => refspec.slice(refspec.lastIndexOf(":") + 1).replace(/^\+/, ""));
  const sources = refspecs.flatMap((refspec) => /^\+?([^:]+)/.exec(call.line.holes.show(refspec))?.[1] ?? []);
  call.effect.push = {
    remote: call.operands[0],
    sources: onlyDeletes ? [] : refspecs.length > 0 ? sources : [call.has("--all", "--mirror") ? "--branches" : "HEAD"],
  };
  const here = call.effect.branches;
  const targets = destinations.map((ref) =>
    named(/^(HEAD|@)$/.test(ref) ? (current(call) ?? call.line.holes.make(ref)) : ref),
  );
  if (call.has("--all", "--mirror")) call.effect.branches = ["all"];
  else if (refspecs.length === 0) call.effect.branches = call.has("--tags") ? [] : (here ?? ["pushed"]);
  else call.effect.branches = targets.filter((_, index) => tags[index] === undefined);
  // `git push origin main` also names `+main` and `HEAD:main`, and `refs/tags/v1` also names the tag `v1`.
  const operands = call.form.operands.map((operand, index) => {
    const at = index < first ? -1 : refspecs.indexOf(call.operands[index] ?? "");
    const [tag, target] = [tags[at], targets[at]];
    if (tag !== undefined) return { text: call.line.holes.show(operand.text === tag ? `refs/tags/${tag}` : tag) };
    return typeof target === "object" ? { text: target.name } : operand;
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
  const made = call.operands.at(call.has("--move") ? -1 : 0);
  if (made !== undefined && !call.has("--delete")) refsMadeBy(call.line).set(made, "branch");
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
  if (known && call.has("--create", "--force-create", "-b", "-B")) refsMadeBy(call.line).set(name, "branch");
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
  tag(call) {
    const [name] = call.operands;
    if (name !== undefined && !call.has("--delete", "-d", "--list", "-l")) refsMadeBy(call.line).set(name, "tag");
  },
  notes: (call) => call.feed(call.values("-F", "--file")),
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
