import { InputError } from "../errors.ts";
import { DAY } from "../time.ts";

/** `turn` lasts until the agent next stops; a number is milliseconds. */
export type Duration = "session" | "once" | "turn" | number;

export type PromptCommand =
  | { kind: "allow" }
  | { kind: "revoke"; id: string }
  | { kind: "override"; id: string; reason: string; duration: string | undefined };

/** Matches each prompt that may override, allow or undo. */
export const MAY_BE_COMMAND = /^[ \t]*\/?ce[ \t]+(override|allow|undo)\b|(^|[\n\r\u2028\u2029])OVERRIDE_CONSTRAINT:/i;

const UNITS = { s: 1000, m: 60_000, h: 3_600_000, d: DAY };

export function parseDuration(text = "session"): Duration {
  const typed = text.toLowerCase();
  if (typed === "session" || typed === "once" || typed === "turn") return typed;
  const [, amount, unit] = /^([1-9]\d*)([smhd])$/.exec(typed) ?? [];
  if (!unit) throw new InputError(`"${text}" isn't a duration. Use session, once, or a time such as 30m or 2h.`);
  const milliseconds = Number(amount) * UNITS[unit as keyof typeof UNITS];
  if (milliseconds > DAY)
    throw new InputError(
      `An override lasts 24 hours at most, so ${text} is too long. To stop enforcing a rule, retire it.`,
    );
  return milliseconds;
}

/**
 * The `ce` commands in a person's prompt. They count only at its very start, so quoted or pasted text can't trigger
 * one.
 */
export function promptCommandsIn(prompt: string): PromptCommand[] {
  const [, verb, rest = ""] = /^[ \t]*\/?ce[ \t]+(override|allow)(?![\w-])(.*)/i.exec(prompt) ?? [];
  const directives = [...prompt.matchAll(/^OVERRIDE_CONSTRAINT:[ \t]*([\w.-]+)[ \t]*$/gm)].slice(0, 20);
  const spoken = directives.map(
    ([, id = ""]): PromptCommand => ({
      kind: "override",
      id,
      reason: "OVERRIDE_CONSTRAINT in the prompt",
      duration: "turn",
    }),
  );
  if (verb === undefined) return spoken;
  // "ce allow me to explain" allows nothing.
  if (verb.toLowerCase() === "allow")
    return /^\s*($|[^\w\s]|(and|then|please|it|that|this|once|now)\b)/i.test(rest)
      ? [{ kind: "allow" }, ...spoken]
      : spoken;
  const words = rest.trim().split(/\s+/);
  // Phones and editors turn two hyphens into a dash.
  const others = words.filter((word) => !/^(--|[\u2013\u2014])revoke$/i.test(word));
  if (others.length < words.length) return [{ kind: "revoke", id: others[0] ?? "" }, ...spoken];
  const [option = "", duration] = /\s--duration[\s=]+(\S+)/.exec(rest) ?? [];
  const [, id = "", reason = ""] = /^\s*(\S*)\s*(.*)/.exec(rest.replace(option, "")) ?? [];
  return [
    { kind: "override", id, reason: reason.trim().replace(/^["'\u201c](.*)["'\u201d]$/, "$1"), duration },
    ...spoken,
  ];
}
