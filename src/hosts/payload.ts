import { InputError } from "../core/errors.ts";
import { bulkOf } from "../core/json-bulk.ts";

export const MOST_PAYLOAD = 64_000_000;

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

const MOST_VALUES = 2_000_000;

export function parsePayload(text: string): Fields {
  // Running out of memory would let the action pass.
  if (text.length > MOST_VALUES && bulkOf(text).values > MOST_VALUES)
    throw new InputError("it has more than 2,000,000 values");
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

export function numberIn(fields: Fields, name: string): number | undefined {
  const value = fields[name];
  return typeof value === "number" ? value : undefined;
}

/** Some hosts send a tool's input or output as a string of JSON. Anything else is returned as it is. */
export function unpacked(value: unknown): unknown {
  try {
    return typeof value === "string" ? JSON.parse(value) : value;
  } catch {
    return value;
  }
}

/** A table's row for a name that comes from a payload, and so may be `constructor`. */
export function lookUp<Row>(table: Record<string, Row>, name: string | undefined): Row | undefined {
  return name !== undefined && Object.hasOwn(table, name) ? table[name] : undefined;
}
