import type { Replacement } from "../../core/action.ts";
import { LIMITS } from "../limits.ts";
import { unescaped } from "./printers.ts";

const ADDRESS = String.raw`\d+(?:~\d+)?|\$|\+\d+|/(?:\\.|[^/\\\n])*/I?`;
const RANGE = String.raw`(?:(?<from>${ADDRESS})(?:\s*,\s*(?<to>${ADDRESS}))?)?\s*(?<inverted>!)?`;
const FIELD = String.raw`(?:\\.|(?!\k<mark>)[^\\])*`;
const SUBSTITUTE = String.raw`s(?<mark>[^\w\s\\])(?<pattern>${FIELD})\k<mark>(?<replacement>${FIELD})\k<mark>(?<flags>\w*)`;
const INSERT = String.raw`[aic]\\?\n?(?<inserted>(?:\\.|[^\\\n])*)`;
const COMMAND = new RegExp(String.raw`[\s;{}]*${RANGE}\s*(?:${SUBSTITUTE}|${INSERT}|(?<deletes>d)|[^;\n{]*)`, "gs");

const CLASSES: Record<string, string> = {
  space: "\\s",
  blank: " \\t",
  digit: "\\d",
  alpha: "A-Za-z",
  alnum: "A-Za-z\\d",
};

type Command = Partial<Record<string, string>>;

/** The file that a script edits. */
export interface Subject {
  content: string | undefined;
  /** The script's regexes are extended ones, where brackets and `+` need no backslash. */
  extended: boolean;
}

function literal(pattern: string): string {
  return unescaped(pattern)
    .replace(/^\^|\$$/g, "")
    .replace(/\\(.)/g, "$1");
}

export function regexOf(pattern: string, extended: boolean, flags = ""): RegExp | undefined {
  const swapped = (token: string) => (token.length > 1 ? token.slice(1) : `\\${token}`);
  const source = (extended ? pattern : pattern.replace(/\\?[(){}+?|]/g, swapped))
    .replace(/\[:(\w+):\]/g, (typed, name: string) => CLASSES[name] ?? typed)
    .replace(/\\[<>]/g, "\\b");
  try {
    return new RegExp(source, flags.toLowerCase().replace(/[^gi]/g, ""));
  } catch {
    return undefined;
  }
}

function addressed({ from, to, inverted }: Command, { content, extended }: Subject): string[] {
  const lines = content?.replace(/\n$/, "").split("\n") ?? [];
  if (from === undefined) return lines;
  const testOf = (address: string): ((line: string, index: number) => boolean) => {
    if (address[0] !== "/") return (_, index) => index + 1 === (address === "$" ? lines.length : Number(address));
    const regex = regexOf(address.slice(1, address.lastIndexOf("/")), extended);
    return (line) => regex?.test(line) ?? false;
  };
  const [starts, ends] = [testOf(from), to === undefined ? undefined : testOf(to)];
  let open = false;
  return lines.filter((line, index) => {
    const inside = open || starts(line, index);
    // A pattern that ends a range is first tried on the line after its start.
    const mayEnd = open || to?.[0] !== "/";
    open = inside && ends !== undefined && !(mayEnd && ends(line, index));
    return inside !== Boolean(inverted);
  });
}

/** What a command does to the lines that the file really has. */
function onLines(command: Command, subject: Subject): Replacement[] {
  const { pattern, replacement = "", flags, deletes } = command;
  if (deletes) return addressed(command, subject).flatMap((old) => (old ? { old, new: "" } : []));
  const regex = pattern ? regexOf(pattern, subject.extended, flags) : undefined;
  if (!regex) return [];
  const template = replacement.replace(/\\(\d)|\\.|&/gs, (token, group?: string) => {
    if (group) return `$${group}`;
    return token === "&" ? "$&" : literal(token);
  });
  return addressed(command, subject)
    .map((old) => ({ old, new: old.replace(regex, template) }))
    .filter((change) => change.old !== change.new);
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

/** The text that a `sed` or `perl -p` script puts in and takes out. */
export function replacementsOf(script: string, subject: Subject): Replacement[] {
  return [...script.matchAll(COMMAND)].flatMap(({ groups = {} }) => {
    const actual = onLines(groups, subject);
    return actual.length > 0 && actual.length <= LIMITS.rounds ? actual : asWritten(groups);
  });
}
