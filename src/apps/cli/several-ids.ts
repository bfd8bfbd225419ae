import type { Engine } from "../../api/engine.ts";
import { type Common, print } from "./command.ts";

/** The whole ids, each once. An id that is unknown or ambiguous fails here, before any rule is changed. */
export async function wholeIds(engine: Engine, typed: string[]): Promise<string[]> {
  if (typed.length === 1) return typed;
  const ids = new Set<string>();
  for (const each of typed) ids.add((await engine.show(each)).id);
  return [...ids];
}

/** As JSON, one id gives an object and several give an array. */
export function printEach<Result extends object>(
  options: Common,
  typed: string[],
  results: Result[],
  linesOf: (result: Result) => string[],
): void {
  print(options, typed.length === 1 ? (results[0] as Result) : results, () => {
    const texts = results.map(linesOf);
    const gap = texts.some((lines) => lines.length > 1) ? [""] : [];
    return texts.flatMap((lines, index) => (index > 0 ? [...gap, ...lines] : lines));
  });
}
