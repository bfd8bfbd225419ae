/** A shell variable. It is never changed in place, so branches can share it. */
export interface Variable {
  /** A plain variable is a list of one, and an unset one is empty. Undefined when the value isn't known. */
  readonly values?: string[];
  /** The subscript of each value, unless they count up from 0. */
  readonly keys?: string[];
  /** It was assigned a list. In zsh, a subscript of a plain variable picks letters instead. */
  readonly isArray?: boolean;
  /** The letters that `declare` gave it, such as `A` or `n`. */
  readonly traits?: string;
  /** The line may have gone another way, and left another value. */
  readonly unsure?: boolean;
}

export function isAssociative(variable: Variable | undefined): boolean {
  return variable?.traits?.includes("A") ?? false;
}

export function keysOf({ values = [], keys }: Variable): string[] {
  return keys ?? values.map((_, index) => String(index));
}

/** The subscript that follows the last one. */
export function nextIndex({ values = [], keys }: Variable): number {
  return keys ? Number(keys.at(-1) ?? -1) + 1 : values.length;
}

function absolute(variable: Variable, key: string): string {
  return key[0] === "-" && !isAssociative(variable) ? String(nextIndex(variable) + Number(key)) : key;
}

/** One element as a list, which is empty if it is unset. */
export function element(variable: Variable, key: string): string[] | undefined {
  const { values, keys } = variable;
  const at = keys ? keys.indexOf(absolute(variable, key)) : Number(absolute(variable, key));
  return values && (at < 0 ? [] : values.slice(at, at + 1));
}

/** The variable with these elements set or, without a value, unset. An unknown key makes all of it unknown. */
export function withElements(variable: Variable, changes: [key: string | undefined, value?: string][]): Variable {
  const { values, traits } = variable;
  if (!values) return variable;
  const elements = new Map(keysOf(variable).map((key, at) => [key, values[at] as string]));
  for (const [key, value] of changes) {
    if (key === undefined) return { traits, unsure: true };
    if (value === undefined) elements.delete(absolute(variable, key));
    else elements.set(absolute(variable, key), value);
  }
  const keys = [...elements.keys()];
  if (!isAssociative(variable)) keys.sort((a, b) => Number(a) - Number(b));
  const countsUp = !isAssociative(variable) && keys.every((key, at) => key === String(at));
  return { ...variable, values: keys.map((key) => elements.get(key) as string), keys: countsUp ? undefined : keys };
}

export function sameList<Item>(a: readonly Item[] | undefined, b: readonly Item[] | undefined): boolean {
  return a === b || (a !== undefined && a.length === b?.length && a.every((item, at) => item === b[at]));
}

export function sameValue(a: Variable | undefined, b: Variable | undefined): boolean {
  return a === b || (sameList(a?.values, b?.values) && sameList(a?.keys, b?.keys));
}

/** The values as a variable with these traits stores them. */
export function stored(values: string[] | undefined, traits = ""): string[] | undefined {
  if (traits.includes("i")) return values?.every((value) => /^-?\d+$/.test(value)) ? values : undefined;
  if (traits.includes("l")) return values?.map((value) => value.toLowerCase());
  return traits.includes("u") ? values?.map((value) => value.toUpperCase()) : values;
}
