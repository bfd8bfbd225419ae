import { basename, dirname } from "../../core/paths.ts";
import { isKnown } from "../expansion/holes.ts";
import type { Scope } from "../scope.ts";
import { slashed } from "../windows/paths.ts";
import { callOnFile } from "./dotnet.ts";
import type { Interpreter } from "./interpreter.ts";
import { replacedAll } from "./operators.ts";
import { booleanOf, concatenated, itemsOf, textOf, unwrapped, type Value } from "./values.ts";

const extensionOf = (path: string) => /\.[^./]*$/.exec(path)?.[0] ?? "";

/** The properties of a file that its path tells. */
export const PATH_PARTS = new Map<string, (path: string) => string>([
  ["name", (path) => basename(path)],
  ["basename", (path) => basename(path).slice(0, -extensionOf(path).length || undefined)],
  ["extension", extensionOf],
  ["directoryname", dirname],
  ["directory", dirname],
  ["parent", dirname],
]);

/** Undefined when the result isn't known. */
function textMethod(name: string, text: string, [first = "", second]: string[]): Value | undefined {
  const isSimple = second === undefined;
  switch (name) {
    case "tolower":
      return text.toLowerCase();
    case "toupper":
      return text.toUpperCase();
    case "replace":
      return first ? replacedAll(text, first, (second ?? "").replaceAll("$", "$$$$")) : undefined;
    case "split":
      return isSimple && first.length === 1 ? text.split(first) : undefined;
    case "startswith":
      return isSimple ? booleanOf(text.startsWith(first)) : undefined;
    case "endswith":
      return isSimple ? booleanOf(text.endsWith(first)) : undefined;
    default:
      return undefined;
  }
}

export function propertyOf(shell: Interpreter, target: Value, name: string, scope: Scope): Value | undefined {
  const { entries } = shell.objects.of(target);
  if (entries) return entries.get(name);
  if (typeof target !== "string") {
    if (name === "count" || name === "length") return target.every(isKnown) ? String(target.length) : undefined;
    const values = target.map((item) => propertyOf(shell, item, name, scope));
    return values.includes(undefined) ? undefined : unwrapped(concatenated(values.map(itemsOf)));
  }
  if (/^(fullname|path|pspath|providerpath)$/.test(name)) return target;
  // A web response stands for its content, so that it stays plain where a script came from.
  if (!isKnown(target)) return name === "content" ? target : undefined;
  if (name !== "psiscontainer") return PATH_PARTS.get(name)?.(slashed(target, scope, shell.line));
  const kind = shell.line.disk.kind(shell.line.path(target, scope.cwd) ?? "");
  return kind && booleanOf(kind === "folder");
}

/** Calls a method of a value, which may be a text, a file, a list or a script block. */
export function callMethod(
  shell: Interpreter,
  target: Value,
  name: string,
  args: Value[],
  scope: Scope,
  source: string,
): Value | undefined {
  const { block } = shell.objects.of(target);
  if (block && name.startsWith("invoke"))
    return unwrapped(shell.call(block, scope, { args: args.map((value) => ({ value })) })());
  if (name === "invokescript") return unwrapped(shell.script(textOf(args[0]), scope)());
  if (name === "foreach" || name === "where") {
    const invocation = { name: `${name}-object`, args: [{ value: args[0] }], input: () => itemsOf(target), source };
    return shell.command(invocation, scope)();
  }
  if ((name === "tostring" || name === "getnewclosure") && args.length === 0) return block?.source ?? target;
  const texts = args.map((value) => textOf(value));
  if (callOnFile(shell, itemsOf(target), name, texts, scope, source) || typeof target !== "string") return undefined;
  if (name === "trim" && args.length === 0) return target.trim();
  if (isKnown(target + texts.join(""))) return textMethod(name, target, texts);
  const unknown = () => shell.line.holes.make(source);
  return name === "replace" ? unknown() + (texts[1] ?? "") + unknown() : undefined;
}
