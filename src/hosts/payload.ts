import { InputError } from "../core/errors.ts";

export type Fields = Record<string, unknown>;

export function fieldsOf(value: unknown): Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value) ? (value as Fields) : {};
}

export function optional(fields: Fields, name: string): string | undefined {
  const value = fields[name];
  return typeof value === "string" && value !== "" ? value : undefined;
}

export function required(fields: Fields, name: string): string {
  const value = fields[name];
  if (typeof value !== "string") throw new InputError(`"${name}" is missing, or isn't text`);
  return value;
}

export function parsePayload(text: string): Fields {
  let value: unknown;
  try {
    value = JSON.parse(text.trim());
  } catch {
    // The parser's own message quotes the text, which may hold a secret.
    throw new InputError("it isn't valid JSON");
  }
  if (value !== fieldsOf(value)) throw new InputError("it isn't a JSON object");
  return value as Fields;
}
