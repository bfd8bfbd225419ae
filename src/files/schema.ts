import * as z from "zod";
import { messageOf } from "../core/errors.ts";
import { compileRegex } from "../core/match/regex.ts";
import { isSlipFor, suggestion } from "../core/nearest.ts";

const MOST_EXPLAINED = 10;

const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** A mapping whose keys may be in any letter case. `hints` explain keys that people expect, but that don't exist. */
export function mapping<Shape extends z.ZodRawShape>(shape: Shape, hints: Record<string, string> = {}) {
  const keys = Object.keys(shape);
  const explain = (key: string) =>
    Object.hasOwn(hints, key)
      ? `"${key}" ${hints[key]}`
      : /\s/.test(key)
        ? `"${key}: …" was read as a key. Put the whole text in quotes.`
        : `unknown key "${key}". ${suggestion(
            key,
            keys.filter((each) => !(shape[each] as z.ZodType).meta()?.deprecated),
          )}`;
  const strict = z.strictObject(shape, {
    error: (issue) =>
      issue.code === "unrecognized_keys" ? issue.keys.slice(0, MOST_EXPLAINED).map(explain).join(" Also: ") : undefined,
  });
  const respell = (value: Record<string, unknown>, typed: string) => {
    const key = keys.find((each) => each.toLowerCase() === typed.toLowerCase());
    return key === undefined || key in value ? typed : key;
  };
  return z.preprocess(
    (value) =>
      isRecord(value)
        ? Object.fromEntries(Object.entries(value).map(([key, each]) => [respell(value, key), each]))
        : value,
    strict,
  );
}

/**
 * A mapping in another tool's format, where people keep keys of their own. A blank value counts as absent. Only a key
 * that is one slip away from a missing one of ours is taken for a mistake.
 */
export function looseMapping<Shape extends z.ZodRawShape>(shape: Shape) {
  const keys = Object.keys(shape);
  const matters = (value: Record<string, unknown>, [typed, each]: [string, unknown]) =>
    each !== null &&
    keys.some(
      (key) =>
        key === typed.toLowerCase() || (!(key in value) && key.length > 4 && isSlipFor(typed.toLowerCase(), key)),
    );
  return z.preprocess(
    (value) =>
      isRecord(value) ? Object.fromEntries(Object.entries(value).filter((entry) => matters(value, entry))) : value,
    mapping(shape),
  );
}

/** One of these words, in any letter case. */
export function word<const Words extends readonly [string, ...string[]]>(words: Words) {
  const spellings = words.flatMap((each) => [each, each.toUpperCase(), each[0]?.toUpperCase() + each.slice(1)]);
  const choice = z.enum(words, { error: ({ input }) => `"${input}" isn't known. ${suggestion(String(input), words)}` });
  return z.preprocess(
    (value) => (typeof value === "string" ? value.toLowerCase() : value),
    choice.meta({ enum: spellings }),
  );
}

/** One item, or a list of them. Always read as a list. */
export function oneOrMore<Item extends z.ZodType>(item: Item, least = 1) {
  const list = z.array(item).min(least, "is an empty list, so nothing can match it");
  return z.union([item, list]).transform((value) => (Array.isArray(value) ? value : [value]) as z.output<Item>[]);
}

/** Text, which YAML may have read as a number. */
export const scalar = z.union([z.string(), z.number()]).transform(String);

export const filled = scalar.refine((text) => text.trim() !== "", "is empty");

export const regex = filled.superRefine((source, context) => {
  try {
    if (source.includes("\b"))
      throw new Error("in double quotes, YAML reads \\b as a backspace. Put the regex in single quotes");
    compileRegex(source);
  } catch (error) {
    context.addIssue({ code: "custom", message: messageOf(error) });
  }
});

/** A number, which may be in quotes or have a trailing zero. */
export function numeric(number: z.ZodNumber) {
  return z.preprocess((value) => (typeof value === "string" && /^[\d.]+$/.test(value) ? Number(value) : value), number);
}
