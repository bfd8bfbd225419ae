import { existsSync, readFileSync } from "node:fs";
import { parse, TomlError } from "smol-toml";
import { InputError } from "../core/errors.ts";
import { JsonText } from "./json-edit.ts";

/** A host's settings in JSON, with or without comments, or in TOML. Empty if the file is missing or blank. */
export function readSettings(file: string): Record<string, unknown> {
  const text = existsSync(file) ? readFileSync(file, "utf8") : "";
  if (text.trim() === "") return {};
  if (!file.endsWith(".toml")) return new JsonText(text, file).get([]) as Record<string, unknown>;
  try {
    return parse(text);
  } catch (error) {
    throw error instanceof TomlError ? new InputError(`${file}:${error.line}: invalid TOML.`) : error;
  }
}
