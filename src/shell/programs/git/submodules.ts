import type { Facts } from "../../../core/facts.ts";
import { hasWildcard, wildcard } from "../../../core/match/wildcard.ts";
import { isWithin, resolvePath } from "../../../core/paths.ts";
import type { Behaviour, Call } from "../../call.ts";

const PATH_LINE = /^[ \t]*path[ \t]*=[ \t]*(?:"([^"\n]*)"|([^#;\n]*))/gim;

/** The roots of a checkout's submodules. One that isn't checked out has no files, and is left out. */
export function checkedOutSubmodules(facts: Facts, root: string, recursive: boolean): string[] {
  const lines = (facts.text(`${root}/.gitmodules`, 1_000_000) ?? "").matchAll(PATH_LINE);
  const paths = [...lines].map(([, quoted, plain = ""]) => facts.real(resolvePath(root, quoted ?? plain.trim())));
  return [...new Set(paths)]
    .filter((path) => path !== root && isWithin(root, path) && facts.checkout(path) === path)
    .flatMap((path) => [path, ...(recursive ? checkedOutSubmodules(facts, path, true) : [])]);
}

/** The submodules that the pathspecs name or, with none, all of them. Undefined when the checkout is unknown. */
export function submodulesOf(call: Call, pathspecs: string[], recursive: boolean): string[] | undefined {
  const { facts } = call.line;
  const { cwd, remote } = call.scope;
  if (cwd === undefined || remote) return undefined;
  const root = facts.checkout(facts.real(cwd));
  if (root === undefined) return [];
  const isNamed = (submodule: string) =>
    pathspecs.some((word) => {
      const path = word[0] === ":" ? undefined : call.files.path(word);
      if (path === undefined) return true;
      return hasWildcard(path) ? wildcard(path)(submodule) : isWithin(facts.real(path), submodule);
    });
  return checkedOutSubmodules(facts, root, false)
    .filter((submodule) => pathspecs.length === 0 || isNamed(submodule))
    .flatMap((submodule) => [submodule, ...(recursive ? checkedOutSubmodules(facts, submodule, true) : [])]);
}

export const foreachSubmodule: Behaviour = (call) => {
  const submodules = submodulesOf(call, [], call.has("--recursive"));
  // With none in sight, an earlier command may yet check some out, so the text is judged in an unknown folder.
  for (const cwd of submodules?.length ? submodules : [undefined]) call.shell(call.operands.join(" "), { cwd });
};
