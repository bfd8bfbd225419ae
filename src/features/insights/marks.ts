import type { Offence } from "../../core/verdict/violation.ts";

export interface TextPart {
  text: string;
  marked: boolean;
}

/** Quoted text, comments and the bodies of here-documents, in a stored action, whose line breaks are `⏎`. */
const DATA = /\\.|'[^']*'?|"(?:\\.|[^"\\])*"?|(?<=^|\s)#[^⏎]*|(?<=<<-? ?["']?(\w+)\b[^⏎]*)⏎.*?(?:⏎ \1(?= ⏎|$)|$)/g;
const COMMAND_STARTS = /(^|[;&|(){`⏎!]|\b(if|then|else|elif|do|while|until|time))\s*$/;
const COMMAND_ENDS = /^\s*($|[;&|)}`⏎#]|\d?[<>])/;
const SCRIPT_STARTS = /(\s-\w*c|\beval)\s+["']$/;

/** How surely the text from `start` to `end` is a command of its own, rather than words that mention one. */
function likelihood(action: string, start: number, end: number, isCut: boolean): number {
  const [before, after] = [action.slice(0, start), action.slice(end)];
  const isData = [...action.matchAll(DATA)].some(({ index, 0: text }) => index < start && start < index + text.length);
  const starts = COMMAND_STARTS.test(before) || SCRIPT_STARTS.test(before);
  const ends = isCut || COMMAND_ENDS.test(isData ? after.replace(/^["']/, "") : after);
  return starts && ends ? (isData ? 1 : 2) : 0;
}

/** Where a command stands in the action. Of equally likely places the first is taken, since rules report the first. */
function placeOf(action: string, part: string, isCut: boolean): { at: number; likelihood: number } | undefined {
  const places = [];
  for (let at = action.indexOf(part); at >= 0; at = action.indexOf(part, at + part.length))
    places.push({ at, likelihood: likelihood(action, at, at + part.length, isCut) });
  return places.sort((a, b) => b.likelihood - a.likelihood)[0];
}

function split(action: string, at: number, length: number): TextPart[] {
  return [
    { text: action.slice(0, at), marked: false },
    { text: action.slice(at, at + length), marked: true },
    { text: action.slice(at + length), marked: false },
  ].filter(({ text }) => text !== "");
}

const followedBy = (text: string, part: string) => split(text + part, text.length, part.length);

/**
 * An action's text, split at the offending part. That part follows the text if it is a line of a file, or if a long
 * command was cut before it.
 */
export function marked(action: string, { command, target, line, change }: Partial<Offence> = {}): TextPart[] {
  if (line && !action.includes(line)) return followedBy(`${action}\n${change === "removing" ? "-" : "+"} `, line);
  if (command && !line) {
    const part = command.replace(/…$/, "");
    const place = part ? placeOf(action, part, part !== command) : undefined;
    if (action.endsWith("…") && !place?.likelihood) return followedBy(`${action} `, command);
    if (place) return split(action, place.at, part.length);
  }
  const part = line ?? target ?? "";
  return action.includes(part) ? split(action, action.lastIndexOf(part), part.length) : split(action, 0, 0);
}
