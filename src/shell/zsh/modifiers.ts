import { resolvePath } from "../../core/paths.ts";
import { checkLength } from "../limits.ts";
import { quoted } from "../quote.ts";

const MODIFIER = /:(?:(g?)s\/([^/\s"]+)\/([^/\s"]*)\/?|([aAPhtreluq]))/g;

/** Any number of modifiers, such as `:t:r`. */
export const MODIFIERS = new RegExp(`(?:${MODIFIER.source})*`);

const ONLY_MODIFIERS = new RegExp(`^${MODIFIERS.source}$`);

const trimmed = (path: string) => path.replace(/(?<=[^/])\/+$/, "");
const extensionOf = (path: string) => /\.[^./]*$/.exec(path)?.[0] ?? "";

const CHANGES: Record<string, (value: string) => string> = {
  h: (path) => trimmed(trimmed(path).slice(0, trimmed(path).lastIndexOf("/") + 1)) || ".",
  t: (path) => trimmed(path).slice(trimmed(path).lastIndexOf("/") + 1),
  r: (path) => path.slice(0, path.length - extensionOf(path).length),
  e: (path) => extensionOf(path).slice(1),
  l: (text) => text.toLowerCase(),
  u: (text) => text.toUpperCase(),
  q: (text) => (/^[\w./-]+$/.test(text) ? text : quoted(text)),
};

export function areModifiers(text: string): boolean {
  return ONLY_MODIFIERS.test(text);
}

/** Undefined if a modifier needs the directory, and that isn't known. */
export function modified(value: string, modifiers: string, cwd: string | undefined): string | undefined {
  let result = value;
  for (const [, everywhere, old, next = "", letter = ""] of modifiers.matchAll(MODIFIER)) {
    const change = CHANGES[letter];
    if (old !== undefined)
      result = checkLength(result[everywhere ? "replaceAll" : "replace"](old, () => next.replaceAll("&", old)));
    else if (change) result = change(result);
    else if (cwd === undefined) return undefined;
    else result = resolvePath(cwd, result);
  }
  return result;
}
