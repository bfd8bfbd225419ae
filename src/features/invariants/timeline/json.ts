export type JsonObject = Record<string, unknown>;

export const MOST_DEPTH = 100;

export class TooDeep extends Error {
  constructor() {
    super(`it is nested more than ${MOST_DEPTH} levels deep`);
  }
}

export function isFields(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** What is frozen already is taken to be so throughout, so that a mutant pays only for what it changes. */
export function deepFreeze<Value>(value: Value, depth = 0): Value {
  if (typeof value !== "object" || value === null || Object.isFrozen(value)) return value;
  if (depth > MOST_DEPTH) throw new TooDeep();
  for (const each of Array.isArray(value) ? value : Object.values(value)) deepFreeze(each, depth + 1);
  return Object.freeze(value);
}

/** Node's own deep comparison takes several times as long as parsing the values did. */
export function sameJson(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (Array.isArray(a))
    return Array.isArray(b) && a.length === b.length && a.every((each, at) => sameJson(each, b[at]));
  if (!isFields(a) || !isFields(b)) return false;
  const keys = Object.keys(a);
  return (
    keys.length === Object.keys(b).length && keys.every((key) => Object.hasOwn(b, key) && sameJson(a[key], b[key]))
  );
}

/** Assignment would take `__proto__` for the prototype. */
export function put(fields: JsonObject, key: string, value: unknown): void {
  if (key === "__proto__") Object.defineProperty(fields, key, { value, enumerable: true });
  else fields[key] = value;
}
