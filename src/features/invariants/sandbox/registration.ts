import type { InvariantContext } from "../authoring.ts";
import { Failure } from "./realm.ts";

export interface RegisteredCheck {
  id: string;
  statement?: string;
  run(context: InvariantContext): unknown;
}

const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === "function" || (typeof value === "object" && value !== null);

export function textOf(...values: unknown[]): string | undefined {
  return values.find((value): value is string => typeof value === "string" && value.trim() !== "")?.trim();
}

/**
 * What a file exports, each with its key if it has one: one item, a list, a map, or either of those under `group`.
 * A default export stands for all of the file's.
 */
export function itemsOf(
  exported: unknown,
  group: string,
  isItem: (value: unknown) => boolean,
): [string | undefined, unknown][] {
  const main = (isObject(exported) && exported.default) || exported;
  if (isItem(main)) return [[undefined, main]];
  if (Array.isArray(main)) return main.map((item) => [undefined, item]);
  if (!isObject(main)) return [];
  if (isObject(main[group]) && !isItem(main[group])) return itemsOf(main[group], group, isItem);
  return Object.entries(main).flatMap(([key, value]): [string | undefined, unknown][] => {
    if (Array.isArray(value) && value.some(isItem)) return value.map((item) => [undefined, item]);
    // A constant may be exported too, but what looks like a check was meant to be run.
    return isItem(value) ||
      (isObject(value) &&
        ("statement" in value ||
          "check" in value ||
          ("id" in value && Object.values(value).some((each) => typeof each === "function"))))
      ? [[key, value]]
      : [];
  });
}

function runnerOf(item: unknown): RegisteredCheck["run"] | undefined {
  if (typeof item === "function") return (context) => item(context);
  const run = isObject(item) ? [item.check, item.run].find((each) => typeof each === "function") : undefined;
  return run && ((context) => run.call(item, context));
}

/** A map of checks may have one whose key is `check` or `run`, so an object is one check only if it holds no other. */
function isCheck(value: unknown): boolean {
  if (typeof value === "function" || !isObject(value) || !runnerOf(value)) return typeof value === "function";
  return (
    textOf(value.id, value.constraint_id, value.statement) !== undefined ||
    Object.values(value).filter((each) => runnerOf(each)).length === 1
  );
}

/** Runs a file, and gathers the checks that it registers and then those that it exports. */
export function checksOf(run: (workSpec: object) => unknown): RegisteredCheck[] {
  const checks: RegisteredCheck[] = [];
  const add = (key: string | undefined, item: unknown, statement?: unknown) => {
    const runner = runnerOf(item);
    const position = checks.length + 1;
    if (!runner || !isObject(item))
      throw new Failure(`invariant ${key ?? position} must be a function, or an object with a "check" function`);
    const own = textOf(item.id, item.constraint_id, item.constraintId);
    const { name } = item;
    const id = typeof item === "function" ? textOf(key, own, name) : textOf(own, key);
    checks.push({
      id: id ?? `runtime.constraint.${position}`,
      statement: textOf(statement, item.statement, item.description),
      run: runner,
    });
  };
  const constraint = (id: unknown, check: unknown, statement?: unknown) => {
    if (!textOf(id)) throw new TypeError("WorkSpec.constraint needs an id: a string that isn't empty");
    if (typeof check !== "function") throw new TypeError(`WorkSpec.constraint("${id}") needs a function`);
    add(textOf(id), check, statement);
  };
  const exported = run(Object.freeze({ constraint }));
  for (const [key, item] of itemsOf(exported, "constraints", isCheck)) if (item) add(key, item);
  if (checks.length === 0)
    throw new Failure("it has no invariants. Export them, or register each with WorkSpec.constraint(id, check)");
  return checks;
}
