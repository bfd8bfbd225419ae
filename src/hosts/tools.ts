import type { Action, FileChange, ReadTarget, Replacement } from "../core/action.ts";
import { escapeRegex } from "../core/match/regex.ts";
import { globsOfType, portablePattern, RIPGREP_IGNORE_FILES, type TextSearch } from "../core/match/text-search.ts";
import { changesIn } from "../core/patch.ts";
import type { Outcome, ToolCall } from "./host.ts";
import { type Fields, fieldsOf, lookUp, optional, required } from "./payload.ts";

/** A host's tools by name, each with what its input means. Any other tool is just a call. */
export type Tools = Record<string, (input: Fields) => Action | undefined>;

export function toolCall(tools: Tools, name: string, input: unknown, directoryField?: string): ToolCall {
  const fields = typeof input === "string" ? { input } : fieldsOf(input);
  const action = lookUp(tools, name)?.(fields) ?? { kind: "call", tool: name, input };
  const directory = action.kind === "shell" && directoryField ? optional(fields, directoryField) : undefined;
  return { name, input, action, directory };
}

/** The first of the fields that is there, for an input that is spelled in several ways. */
export function anyOf(input: Fields, ...names: [string, ...string[]]): string {
  return required(input, names.find((name) => typeof input[name] === "string") ?? names[0]);
}

export function shell(input: Fields, background = false): Extract<Action, { kind: "shell" }> {
  return { kind: "shell", command: required(input, "command"), background };
}

export function replacement(input: Fields, old: string, next: string, all: unknown = false): Replacement {
  return { old: required(input, old), new: required(input, next), all: all === true };
}

export function patch(text: string): Action {
  return { kind: "patch", changes: changesIn(text) };
}

/** A host's search tool. They all run ripgrep, and take its options under much the same names. */
export function search(
  paths: string | string[] | undefined,
  globs: string | undefined,
  input: Fields,
  defaults: TextSearch = {},
): Action {
  const [pattern, type, mode] = ["pattern", "type", "output_mode"].map((name) => optional(input, name));
  const source = pattern && (input.fixed_strings === true ? escapeRegex(pattern) : portablePattern(pattern));
  const found: TextSearch = {
    patterns: source ? [source] : undefined,
    ignoreCase: input["-i"] === true || (defaults.ignoreCase && input.case_sensitive !== true),
    multiline: input.multiline === true,
    namesOnly: mode ? mode !== "content" : input.names_only === true || defaults.namesOnly,
    globs: [...(type ? globsOfType(type) : []), ...(globs?.split(/\s+|,(?![^{]*\})/).filter(Boolean) ?? [])],
    ignoreFiles: RIPGREP_IGNORE_FILES,
    skips: input.no_ignore === true ? ["binary"] : ["binary", "ignored"],
  };
  return reading(
    [paths ?? []].flat().map((path) => ({ path, search: found })),
    { path: ".", search: found },
  );
}

export function reading([first, ...also]: ReadTarget[], otherwise: ReadTarget): Action {
  return { kind: "read", ...(first ?? otherwise), ...(also.length > 0 && { also }) };
}

/** The same action, with each path that it names converted. */
export function withPaths(action: Action, convert: (path: string) => string): Action {
  const moved = <Part extends ReadTarget>(part: Part) => ({ ...part, path: convert(part.path) });
  const change = (each: FileChange): FileChange =>
    each.kind === "edit" && each.moveTo ? { ...moved(each), moveTo: convert(each.moveTo) } : moved(each);
  if (action.kind === "patch") return { ...action, changes: action.changes.map(change) };
  if (action.kind === "read") return { ...moved(action), ...(action.also && { also: action.also.map(moved) }) };
  return "path" in action ? change(action) : action;
}

export function outcomeOfStatus(status: unknown): Outcome {
  return typeof status !== "number" ? "unknown" : status === 0 ? "ok" : "failed";
}

/** The input of a call that starts a sub-agent, with a briefing before its task. */
export function briefed(input: Fields, briefing: string): Fields {
  return { ...input, prompt: `${briefing}\n\n${optional(input, "prompt") ?? ""}` };
}

export function singleQuoted(text: string): string {
  return `'${text.replaceAll("'", String.raw`'\''`)}'`;
}
