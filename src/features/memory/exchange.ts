import { type JSONVisitor, parse, printParseErrorCode, visit } from "jsonc-parser";
import { InputError, messageOf } from "../../core/errors.ts";
import { bulkOf } from "../../core/json-bulk.ts";
import { fieldsOf, numberIn, optional, required } from "../../hosts/payload.ts";
import { checkEntry } from "./checked.ts";
import { AUTHORS, type MemoryEntry } from "./remembered.ts";

const MOST_CHARACTERS = 50_000_000;
const LONGEST_ENTRY = 1_000_000;
const MOST_DEPTH = 100;
/** The scanner takes much memory for a run of spaces. One this long fits in no value, so its rest is left out. */
const LONGEST_RUN = 5_000;
const JSONC = { allowTrailingComma: true };

type Entry = Pick<MemoryEntry, "scope" | "key" | "value"> & Partial<MemoryEntry>;

function entryOf(written: unknown, scope?: string): Entry {
  const pairs = Object.entries(fieldsOf(written));
  const fields = Object.fromEntries(pairs.map(([name, value]) => [name.toLowerCase(), value]));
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
}

/** The entries in our own export, or in what OpenBee's `get` prints, which names no scope. `scope` overrides the file's. */
export function entriesIn(whole: string, file: string, scope?: string): Entry[] {
  const fail = (line: number, message: string): never => {
    throw new InputError(`${file}:${line + 1}: ${message.replace(/\.?$/, ".")} Nothing was imported.`);
  };
  if (whole.length > MOST_CHARACTERS) fail(0, "the file is larger than 50 MB. Split it.");
  const text = whole.replace(/^\ufeff/, " ").replace(/[ \t]{100}[ \t]*/g, (run) => run.slice(0, LONGEST_RUN));
  if (bulkOf(text).longestText > LONGEST_ENTRY) fail(0, "a text in it is longer than 1 MB.");
  const entries: Entry[] = [];
  const take = (value: unknown, line: number) => {
    try {
      entries.push(entryOf(value, scope));
    } catch (error) {
      fail(line, messageOf(error));
    }
  };

  // One entry is held at a time: a tree of the whole file takes many times its size.
  let [depth, entryDepth] = [0, 0];
  let start = { offset: 0, line: 0 };
  const begin: JSONVisitor["onObjectBegin"] = (offset, _, line) => {
    if (depth === entryDepth) start = { offset, line };
    if (++depth > MOST_DEPTH) fail(0, "it is nested too deeply.");
  };
  const end = (offset: number) => {
    if (--depth !== entryDepth) return;
    if (offset - start.offset > LONGEST_ENTRY) fail(start.line, "the entry is larger than 1 MB.");
    take(parse(text.slice(start.offset, offset + 1), [], JSONC), start.line);
  };
  const visitor: JSONVisitor = {
    onObjectBegin: begin,
    onObjectEnd: end,
    onArrayBegin(...place) {
      if (depth === 0) entryDepth = 1;
      begin(...place);
    },
    onArrayEnd: end,
    onLiteralValue(value, _, __, line) {
      // OpenBee prints null for an empty scope.
      if (depth === entryDepth && (depth > 0 || value !== null)) take(value, line);
    },
    onError: (code, _, __, line) => fail(line, `invalid JSON (${printParseErrorCode(code)}).`),
  };
  visit(text, visitor, JSONC);
  return entries;
}
