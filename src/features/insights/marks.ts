import type { Offence } from "../../core/verdict/violation.ts";

export interface TextPart {
  text: string;
  marked: boolean;
}

/** An action's text, split at the offending part. Where that is a line of a file, the line follows the text. */
export function marked(action: string, { command, target, line, change }: Partial<Offence> = {}): TextPart[] {
  if (line && !action.includes(line))
    return [
      { text: `${action}\n${change === "removing" ? "-" : "+"} `, marked: false },
      { text: line, marked: true },
    ];
  const part = line ?? [command?.replace(/…$/, ""), target].find((each) => each && action.includes(each)) ?? "";
  const at = action.lastIndexOf(part);
  return [
    { text: action.slice(0, at), marked: false },
    { text: part, marked: true },
    { text: action.slice(at + part.length), marked: false },
  ].filter(({ text }) => text !== "");
}
