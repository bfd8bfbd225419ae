// People write a command or a path in a rule as they would in a document. Forms with only one meaning are normalised.

/** A block of text has one item on each line. Pasted backticks and invisible characters are removed. */
function itemsOf(text: string): string[] {
  const items = text
    .replace(/[\u200b\ufeff]/g, "")
    .split("\n")
    .map((line) => line.trim().replace(/^`([^`]+)`$/, "$1"))
    .filter(Boolean);
  return items.length > 0 ? items : [text];
}

/** Without a shell's prompt or continued lines, the wrapping of a Claude Code permission, or a usage line's dots. */
export function commandsAsTyped(text: string): string[] {
  return itemsOf(text.replace(/ \\\n\s*/g, " ")).map((item) =>
    item
      .replace(/^\$ /, "")
      .replace(/^Bash\((.+?)(?::\*| \*)?\)$/, "$1")
      .replace(/ (\.\.\.|\u2026)$/, ""),
  );
}

/** A backslash before a letter escapes nothing, so such a path is a Windows path. */
function withSlashes(glob: string): string {
  return !glob.includes("/") && /\\(\w|\*\*|$)|^\.\\/.test(glob) ? glob.replaceAll("\\", "/") : glob;
}

export function globsAsTyped(text: string): string[] {
  return itemsOf(text)
    .flatMap((item) => (/^[^\\(){}[\]!|]+(\|[^\\(){}[\]|]+)+$/.test(item) ? item.split(/ ?\| ?/) : item))
    .map((glob) =>
      withSlashes(glob)
        .replace(/(?<=.)\/{2,}/g, "/")
        .replace(/(?<=^|[/!])\*\*(?=\.[^/]+$)/, "**/*")
        .replace(/\{[^{}]*\}/g, (choices) => choices.replace(/, +/g, ",")),
    );
}

export function branchesAsTyped(text: string): string[] {
  return globsAsTyped(text).map((glob) => glob.replace(/^refs\/heads\//, ""));
}
