import type { CallEffect, RunEffect } from "../effect.ts";
import { isNamed } from "../effect.ts";
import type { Facts } from "../facts.ts";
import { textsOf } from "../match/text-match.ts";

const SMALL_SCRIPT = 200_000;
const TEST_FILE = /(^|[/._-])(tests?|specs?)[/._-]/;
const STRING_OR_COMMENT =
  /("""|''')([\s\S]*?)\1|(?<!\\)(["'])((?:\\.|(?!\3)[^\\\n])*)\3|`([^`]*)`|(?<![^\s;])(?:#|\/\/)[^\n]*/g;

/** Code in any language, split so that what a string or a comment says isn't taken for what the code does. */
export interface Snippet {
  /** The code without comments, and with each string replaced by its index in quotes. */
  syntax: string;
  strings: string[];
}

export function snippetOf(code: string): Snippet {
  const strings: string[] = [];
  const syntax = code.replace(STRING_OR_COMMENT, (_, _triple, long, _quote, short, template) => {
    const text: string | undefined = long ?? short ?? template;
    return text === undefined ? "" : `"${strings.push(text.replace(/\\n/g, "\n").replace(/\\(.)/g, "$1")) - 1}"`;
  });
  return { syntax, strings };
}

/** The strings whose index the regex captures as its first group. */
export function stringsAt(regex: RegExp, { syntax, strings }: Snippet): string[] {
  return [...syntax.matchAll(regex)].flatMap(([, index]) => strings[Number(index)] ?? []);
}

export function isInterpreter(run: RunEffect): boolean {
  return isNamed(run, /^(python|py|node|tsx|ts-node|bun|deno|ruby|php|perl)$/);
}

/** Whether the test holds for an interpreter's inline code, or for a script of its that git doesn't hold. */
export function runsCode(run: RunEffect, facts: Facts, test: (code: string) => boolean): boolean {
  const [script] = run.inner;
  if (!script?.path || script.source !== run.source || !run.args.some((arg) => script.path?.endsWith(arg.slice(1))))
    return textsOf(run).some(test);
  const { path } = script;
  if (TEST_FILE.test(path.slice(run.cwd?.length)) || /\/(node_modules|vendor|\.?venv)\//.test(path)) return false;
  const small = facts.text(path, SMALL_SCRIPT);
  if (small !== undefined) return test(small) && !facts.committed(path);
  // A large file that git ignores is a build's output, such as a bundle.
  const root = facts.checkout(path);
  if (!facts.kind(path) || facts.committed(path) || (root && facts.repository?.ignored(root, [path]).has(path)))
    return false;
  return test(facts.text(path) ?? "");
}

/** The words of a name, whether it is written `deleteProject`, `delete_project` or `delete-project`. */
export function wordsOf(name: string): string[] {
  return (
    name
      .replace(/([a-z\d])([A-Z])|([A-Z])(?=[A-Z][a-z])/g, "$1$3 $2")
      .toLowerCase()
      .match(/[a-z\d]+/g) ?? []
  );
}

/** The words of an MCP tool's own name, without its server's. */
export function toolWords({ tool }: CallEffect): string[] {
  return wordsOf(tool.split("__").at(-1) ?? "");
}

/** The strings in a tool's input that lie under a matching key. */
export function fieldsOf(input: unknown, keys: RegExp, key = ""): string[] {
  if (typeof input === "string") return keys.test(key) ? [input] : [];
  if (typeof input !== "object" || input === null) return [];
  return Object.entries(input).flatMap(([name, value]) => fieldsOf(value, keys, Array.isArray(input) ? key : name));
}
