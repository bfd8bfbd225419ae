import { existsSync, readFileSync } from "node:fs";
import JSON5 from "json5";
import { parse, TomlError } from "smol-toml";
import { InputError } from "../core/errors.ts";

/** A host's settings in TOML or JSON5, which OpenClaw takes and which covers JSON. Empty if the file is missing or blank. */
export function readSettings(file: string): Record<string, unknown> {
  const text = existsSync(file) ? readFileSync(file, "utf8") : "";
  if (text.trim() === "") return {};
  const isToml = file.endsWith(".toml");
  try {
    return Object(isToml ? parse(text.replace(/^\ufeff/, "")) : JSON5.parse(text));
  } catch (error) {
    const line = error instanceof TomlError ? error.line : (error as { lineNumber: number }).lineNumber;
    throw new InputError(`${file}:${line}: invalid ${isToml ? "TOML" : "JSON"}.`);
  }
}
