import type { Replacement } from "../../core/action.ts";
import { unescaped } from "./printers.ts";

const ADDRESS = String.raw`(?:\d+(?:~\d+)?|\$|\+\d+|/((?:\\.|[^/\\\n])*)/I?)`;
const COMMAND = String.raw`[\s;{}]*(?:${ADDRESS}(?:\s*,\s*${ADDRESS})?)?\s*!?\s*(?:s([^\w\s\\])((?:\\.|(?!\3)[^\\])*)\3((?:\\.|(?!\3)[^\\])*)\3(\w*)|[aic]\\?\n?((?:\\.|[^\\\n])*)|(d)|[^;\n{]*)`;

const literal = (pattern: string) =>
  unescaped(pattern)
    .replace(/^\^|\$$/g, "")
    .replace(/\\(.)/g, "$1");

/** The text that a `sed` or `perl -p` script puts in and takes out, with its patterns read as plain text. */
export function replacementsOf(script: string): Replacement[] {
  return [...script.matchAll(new RegExp(COMMAND, "gs"))].flatMap(
    ([, address, , , pattern, replacement, flags, inserted, deleted]) => {
      if (pattern !== undefined) {
        const old = literal(pattern);
        return { old, new: literal((replacement ?? "").replace(/(?<!\\)&/g, () => old)), all: flags?.includes("g") };
      }
      if (inserted !== undefined) return { old: "", new: literal(inserted) };
      return deleted && address ? { old: literal(address), new: "", all: true } : [];
    },
  );
}
