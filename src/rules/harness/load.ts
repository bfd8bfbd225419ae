import { existsSync } from "node:fs";
import type { Constraint, Problem, State } from "../../core/rule/constraint.ts";
import { HARNESS_FILES } from "../../core/rule/harness.ts";
import type { FileCache, Loaded } from "../load/file-cache.ts";

export function findHarness(root: string): string | undefined {
  return HARNESS_FILES.map((name) => `${root}/${name}`).find((file) => existsSync(file));
}

/** Has a time limit, since thousands of unclosed fences or comments would make the hook time out. */
async function parse(text: string, path: string): Promise<Loaded<Constraint[]>> {
  const { parseHarness } = await import("./read.ts");
  const { runInNewContext } = await import("node:vm");
  try {
    return runInNewContext("parse()", { parse: () => parseHarness(text, path) }, { timeout: 10_000 });
  } catch (error) {
    if (Object(error).code !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
    throw new Error("it takes more than 10 s. Are its fences and comments closed?");
  }
}

/** The rules of the project's HARNESS.md, which are all active. */
export async function loadHarness(
  root: string,
  states: readonly State[],
  cacheFor: (file: string) => FileCache<Constraint[]>,
): Promise<{ constraints: Constraint[]; problems: Problem[] }> {
  const file = states.includes("active") ? findHarness(root) : undefined;
  const [loaded] = file ? await cacheFor(file).load([file], parse) : [];
  return { constraints: loaded?.value ?? [], problems: loaded?.problems ?? [] };
}
