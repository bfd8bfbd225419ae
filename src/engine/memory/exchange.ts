import { getNodeValue, type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import { InputError, messageOf } from "../../core/errors.ts";
import { AUTHORS, type MemoryEntry } from "../../core/remembered.ts";
import { attempt } from "../../facts/disk.ts";
import { fieldsOf, numberIn, optional, required } from "../../hosts/payload.ts";
import { checkEntry } from "./checked.ts";

const MOST_CHARACTERS = 50_000_000;

/** The entries in our own export, or in what OpenBee's `get` prints, which names no scope. `scope` overrides the file's. */
export function entriesIn(text: string, file: string, scope?: string) {
  const fail = (offset: number, message: string): never => {
    throw new InputError(`${file}:${text.slice(0, offset).split("\n").length}: ${message} Nothing was imported.`);
  };
  if (text.length > MOST_CHARACTERS) fail(0, "the file is larger than 50 MB. Split it.");
  const errors: ParseError[] = [];
  const tree = attempt(() => parseTree(text.replace(/^\ufeff/, " "), errors, { allowTrailingComma: true }));
  if (!tree && errors.length === 0) fail(0, "it is nested too deeply.");
  if (errors[0] || !tree) fail(errors[0]?.offset ?? 0, `invalid JSON (${printParseErrorCode(errors[0]?.error ?? 4)}).`);

  const read = (node: Node): Pick<MemoryEntry, "scope" | "key" | "value"> & Partial<MemoryEntry> => {
    const pairs = Object.entries(fieldsOf(getNodeValue(node)));
    const fields = Object.fromEntries(pairs.map(([name, value]) => [name.toLowerCase(), value]));
    try {
      const [key, value] = [required(fields, "key"), required(fields, "value")];
      const entry = { scope: scope ?? optional(fields, "scope") ?? "", key, value };
      if (!entry.scope) throw new InputError("the entry names no scope. Give one with --scope");
      checkEntry(entry);
      const updated_at = numberIn(fields, "updated_at");
      if (fields.updated_at != null && !Number.isSafeInteger(updated_at))
        throw new InputError('"updated_at" must be a whole number of milliseconds');
      const saved_by = AUTHORS.find((each) => each === optional(fields, "saved_by")?.toLowerCase());
      if (fields.saved_by != null && !saved_by) throw new InputError('"saved_by" must be "person" or "agent"');
      return { ...entry, updated_at, saved_by, name: optional(fields, "name")?.slice(0, 200) };
    } catch (error) {
      return fail(node.offset, messageOf(error).replace(/\.?$/, "."));
    }
  };
  // OpenBee prints null for an empty scope.
  return !tree || tree.type === "null" ? [] : (tree.type === "array" ? (tree.children ?? []) : [tree]).map(read);
}
