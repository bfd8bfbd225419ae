import JSON5 from "json5";
import { parse, TomlError } from "smol-toml";
import { InputError } from "../core/errors.ts";
import { readIfThere } from "./text.ts";

/** Claude Code's own record grows to many megabytes, on which json5 takes a second for each. */
function parseJson5(text: string): unknown {
  return text.length > 1_000_000 ? JSON.parse(text.trim()) : JSON5.parse(text);
}

/** A host's settings in TOML or JSON5, which OpenClaw takes and which covers JSON. Empty if the file is missing or blank. */
export function readSettings(file: string): Record<string, unknown> {
  const text = readIfThere(file, 250);
  if (text.trim() === "") return {};
  const isToml = file.endsWith(".toml");
  try {
    return Object(isToml ? parse(text.replace(/^\ufeff/, "")) : parseJson5(text));
  } catch (error) {
    const line = error instanceof TomlError ? error.line : (error as { lineNumber: number }).lineNumber;
    throw new InputError(`${file}${line ? `:${line}` : ""}: invalid ${isToml ? "TOML" : "JSON"}.`);
  }
}
