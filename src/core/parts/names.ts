/** The value of each named part, such as `{ crate: "core" }` for `crates/<crate>/`. */
export type Parts = Readonly<Record<string, string>>;

/** `<name>` or `<name...>`. A backslash before it makes it plain text. */
export const PART = /(?<!\\)<([A-Za-z][\w-]*)(\.\.\.)?>/g;

export function namesIn(texts: readonly string[]): string[] {
  return [...new Set(texts.flatMap((text) => [...text.matchAll(PART)].map(([, name = ""]) => name)))];
}

/** A part that has no value stays as it is written. */
export function fillText(text: string, parts: Parts, write = (value: string) => value): string {
  return text.replace(PART, (part, name: string) => (Object.hasOwn(parts, name) ? write(parts[name] ?? "") : part));
}

/** A command pattern in which each part outside quotes is a wildcard. */
export function withWildcards(pattern: string): string {
  return pattern.replace(/"[^"]*"|'[^']*'|[^"']+/g, (text) => (/^["']/.test(text) ? text : text.replace(PART, "*")));
}

/**
 * Reads the values of a template's parts from a text. `toSource` turns the template into a regex's source. It is given
 * a marker of letters and digits in place of each part, which any such translation leaves alone.
 */
export function partReader(template: string, toSource: (marked: string) => string, flags = "") {
  const found = [...template.matchAll(PART)];
  let count = 0;
  const source = toSource(template.replace(PART, () => `NAMEDPART${count++}X`));
  const groups: string[] = [];
  const withGroups = source.replace(/NAMEDPART(\d+)X/g, (_, index: string) => {
    const [, name = "", several] = found[Number(index)] ?? [];
    return `(?<p${groups.push(name) - 1}>${several ? ".+" : "[^/]+"})`;
  });
  const regex = new RegExp(withGroups, `s${flags}`);
  return (text: string): Parts | undefined => {
    const match = regex.exec(text);
    const values = groups.flatMap((name, index) => {
      const value = match?.groups?.[`p${index}`];
      return value === undefined ? [] : [{ [name]: value }];
    });
    return match ? combinations(values.map((value) => [value]))[0] : undefined;
  };
}

export function distinct<Item>(items: readonly Item[]): Item[] {
  return [...new Map(items.map((item) => [JSON.stringify(item), item])).values()];
}

/** Each way to take one item from every list, such that they agree on the names that they share. */
export function combinations(lists: readonly Parts[][]): Parts[] {
  const agree = (a: Parts, b: Parts) => Object.keys(b).every((name) => !Object.hasOwn(a, name) || a[name] === b[name]);
  return lists.reduce<Parts[]>(
    (all, list) => distinct(all.flatMap((a) => list.filter((b) => agree(a, b)).map((b) => ({ ...a, ...b })))),
    [{}],
  );
}
