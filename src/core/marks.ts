export interface Piece {
  text: string;
  marked: boolean;
}

/** Evidence quotes the offending part in backticks, and may cut it short. A path follows its verb. */
function partsOf(observed: string): string[] {
  const quoted = [...observed.matchAll(/`(.+?)…?`(?=[ ,.;:]|$)/g)].map(([, part = ""]) => part);
  const path = /(?:creates|edits|deletes|moves|reads|calls) ([^\s,]+)/.exec(observed)?.[1];
  return path ? [...quoted, path] : quoted;
}

/** An action's text, split at the offending part. Where that is a line of a file, the line follows the text. */
export function marked(action: string, observed: string): Piece[] {
  const [, verb, line] = /, (adding|removing|with) `(.+?)`(?=,|$)/.exec(observed) ?? [];
  if (line && !action.includes(line))
    return [
      { text: `${action}\n${verb === "removing" ? "-" : "+"} `, marked: false },
      { text: line, marked: true },
    ];
  const part = line ?? partsOf(observed).find((each) => action.includes(each)) ?? "";
  const at = action.lastIndexOf(part);
  return [
    { text: action.slice(0, at), marked: false },
    { text: part, marked: true },
    { text: action.slice(at + part.length), marked: false },
  ].filter(({ text }) => text !== "");
}
