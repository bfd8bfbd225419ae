import { type Fields, optional } from "../payload.ts";

/** The message as it was typed, without the time that the gateway puts in front of it. */
export function typedText(event: Fields): string {
  const text = optional(event, "currentUserMessage") ?? optional(event, "prompt") ?? "";
  return text.replace(/^\[\w{3} \d{4}-\d\d-\d\d [^\]\n]*\] /, "");
}
