import { existsSync } from "node:fs";
import type { Constraint, Problem, State } from "../core/constraint.ts";
import { HARNESS_FILES } from "../core/harness.ts";
import type { FileCache } from "./file-cache.ts";

export function findHarness(root: string): string | undefined {
  return HARNESS_FILES.map((name) => `${root}/${name}`).find((file) => existsSync(file));
}

/** The rules of the project's HARNESS.md, which are all active. */
export async function loadHarness(
  root: string,
  states: readonly State[],
  cacheFor: (file: string) => FileCache<Constraint[]>,
): Promise<{ constraints: Constraint[]; problems: Problem[] }> {
  const file = states.includes("active") ? findHarness(root) : undefined;
  const parse = async (text: string, path: string) =>
    (await import("../formats/harness/read.ts")).parseHarness(text, path);
  const [loaded] = file ? await cacheFor(file).load([file], parse) : [];
  return { constraints: loaded?.value ?? [], problems: loaded?.problems ?? [] };
}
