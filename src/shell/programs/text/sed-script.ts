import type { Replacement } from "../../../core/action.ts";
import { withoutClasses } from "../../expansion/patterns.ts";
import { LIMITS } from "../../limits.ts";
import { unescaped } from "./printers.ts";

const ADDRESS = String.raw`\d+(?:~\d+)?|\$|\+\d+|/(?:\\.|[^/\\\n])*/I?`;
const RANGE = String.raw`(?:(?<from>${ADDRESS})(?:\s*,\s*(?<to>${ADDRESS}))?)?\s*(?<inverted>!)?`;
const FIELD = String.raw`(?:\\.|(?!\k<mark>)[^\\])*`;
const SUBSTITUTE = String.raw`s(?<mark>[^\w\s\\])(?<pattern>${FIELD})\k<mark>(?<replacement>${FIELD})\k<mark>(?<flags>[^\Ww]*)`;
const INSERT = String.raw`[aic]\\?\n?(?<inserted>(?:\\.|[^\\\n])*)`;
const COMMAND = new RegExp(
  String.raw`(?<gap>[\s;{}]*)${RANGE}\s*(?:${SUBSTITUTE}|${INSERT}|(?<deletes>d)|w\s*(?<written>[^\n]+)|[^;\n{}]*)`,
  "gs",
);

type Command = Partial<Record<string, string>>;

/** The file that a script edits. */
export interface SedInput {
  content: string | undefined;
  /** The script's regexes are extended ones, where brackets and `+` need no backslash. */
  extended: boolean;
  /** A replacement names its groups as Perl does: `$1` and `$&`. */
  dollars?: boolean;
}

interface Numbered {
  text: string;
  number: number;
}

function literal(pattern: string): string {
  return unescaped(pattern)
    .replace(/^\^|\$$/g, "")
    .replace(/\\(.)/g, "$1");
}

export function regexOf(pattern: string, extended: boolean, flags = ""): RegExp | undefined {
  const swapped = (token: string) => (token.length > 1 ? token.slice(1) : `\\${token}`);
  const source = withoutClasses(extended ? pattern : pattern.replace(/\\?[(){}+?|]/g, swapped)).replace(
    /\\[<>]/g,
    "\\b",
  );
  try {
    return new RegExp(source, [...new Set(flags.toLowerCase().replace(/[^gi]/g, ""))].join(""));
  } catch {
    return undefined;
  }
}

/**
 * Returns a test of whether an address selects a line. `start` is where the range began, for an address such as `+2`.
 */
function testOf(address: string, count: number, extended: boolean): (line: Numbered, start: number) => boolean {
  if (address[0] === "/") {
    const regex = regexOf(address.slice(1, address.lastIndexOf("/")), extended, address.endsWith("I") ? "i" : "");
    return ({ text }) => regex?.test(text) ?? false;
  }
  const [first = 0, step] = address === "$" ? [count] : address.split("~").map(Number);
  return ({ number }, start) => {
    if (start > 0) return number >= first + (address[0] === "+" ? start : 0);
    return step ? number >= first && (number - first) % step === 0 : number === first;
  };
}

function addressed({ from, to, inverted }: Command, lines: Numbered[], count: number, extended: boolean): Numbered[] {
  if (from === undefined) return lines;
  const [starts, ends] = [testOf(from, count, extended), to && testOf(to, count, extended)];
  // `0,/a/` is open before the first line.
  let start = from === "0" ? 1 : 0;
  return lines.filter((line) => {
    // A pattern that ends a range is first tried on the line after its start.
    const mayEnd = start > 0 || to?.[0] !== "/";
    if (start === 0 && starts(line, 0)) start = line.number;
    const inside = start > 0;
    if (inside && (!ends || (mayEnd && ends(line, start)))) start = 0;
    return inside !== Boolean(inverted);
  });
}

/** What a command does to the lines that the file really has. */
function onLines(command: Command, lines: () => Numbered[], { extended, dollars }: SedInput): Replacement[] {
  const { pattern, replacement = "", flags = "", deletes } = command;
  if (deletes) return lines().flatMap(({ text }) => (text ? { old: text, new: "" } : []));
  const regex = pattern ? regexOf(pattern, extended, `${flags}g`) : undefined;
  if (!regex) return [];
  const nth = Number(/\d+/.exec(flags)?.[0] ?? 1);
  const filled = (groups: unknown[]) =>
    replacement.replace(dollars ? /[\\$](\d)|\\.|\$&/gs : /\\(\d)|\\.|&/gs, (token, group?: string) => {
      if (group === undefined && token[0] === "\\") return literal(token);
      const text = groups[Number(group ?? 0)];
      return typeof text === "string" ? text : "";
    });
  return lines().flatMap(({ text: old }) => {
    let seen = 0;
    const next = old.replace(regex, (...groups) =>
      ++seen === nth || (seen > nth && flags.includes("g")) ? filled(groups) : groups[0],
    );
    return next === old ? [] : { old, new: next };
  });
}

/** What a command does, with its patterns read as plain text. */
function asWritten({ from, pattern, replacement = "", flags, inserted, deletes }: Command): Replacement[] {
  if (pattern !== undefined) {
    const old = literal(pattern);
    return [{ old, new: literal(replacement.replace(/(?<!\\)&/g, () => old)), all: flags?.includes("g") }];
  }
  if (inserted !== undefined) return [{ old: "", new: literal(inserted) }];
  return deletes && from?.[0] === "/"
    ? [{ old: literal(from.slice(1, from.lastIndexOf("/"))), new: "", all: true }]
    : [];
}

/** The files that a script writes with `w`, as a command or as a flag. */
export function filesWritten(script: string): string[] {
  return script.includes("w") ? [...script.matchAll(COMMAND)].flatMap(({ groups }) => groups?.written ?? []) : [];
}

/** The text that a `sed` or `perl -p` script puts in and takes out. */
export function replacementsOf(script: string, subject: SedInput): Replacement[] {
  const all = (subject.content?.replace(/\n$/, "").split("\n") ?? []).map((text, at) => ({ text, number: at + 1 }));
  /** The lines that reach each open `{`, and those that the last command addressed. */
  const blocks: Numbered[][] = [];
  let last = () => all;
  return [...script.matchAll(COMMAND)].flatMap(({ groups = {} }) => {
    for (const mark of groups.gap ?? "") {
      if (mark === "{") blocks.push(last());
      if (mark === "}") blocks.pop();
    }
    const reached = blocks.at(-1) ?? all;
    last = () => addressed(groups, reached, all.length, subject.extended);
    const actual = onLines(groups, last, subject);
    return actual.length > 0 && actual.length <= LIMITS.rounds ? actual : asWritten(groups);
  });
}
