const CONTEXT_LINES = 25;

function linesOf(text: string): string[] {
  return text === "" ? [] : text.replace(/\r?\n$/, "").split(/\r?\n/);
}

/**
 * Marks each line of both texts as kept, removed or added. It takes linear time, so the diff isn't always the shortest.
 */
function marked(before: string[], after: string[]): string[] {
  // How many more times each line is still to come in `after` than in `before`.
  const surplus = new Map<string, number>();
  const count = (line: string, change: number) => surplus.set(line, (surplus.get(line) ?? 0) + change);
  for (const line of before) count(line, -1);
  for (const line of after) count(line, 1);
  const lines: string[] = [];
  for (let from = 0, to = 0; from < before.length || to < after.length; ) {
    const [old, next] = [before[from], after[to]];
    const isRemoved = old !== undefined && (surplus.get(old) ?? 0) < 0;
    const isAdded = next !== undefined && !isRemoved && (old === undefined || (surplus.get(next) ?? 0) > 0);
    if (old === next) {
      lines.push(` ${old}`);
      from++;
      to++;
    } else if (isAdded) {
      lines.push(`+${next}`);
      count(next, -1);
      to++;
    } else {
      lines.push(`-${old}`);
      count(old ?? "", 1);
      from++;
    }
  }
  return lines;
}

/** The changed lines, marked `-` and `+`, among the lines around them. `…` stands for those left out. */
export function diffOf(before: string, after: string): string {
  const lines = marked(linesOf(before), linesOf(after));
  const shown = new Uint8Array(lines.length);
  for (const [at, line] of lines.entries())
    if (line[0] !== " ") shown.fill(1, Math.max(at - CONTEXT_LINES, 0), at + CONTEXT_LINES + 1);
  return lines.flatMap((line, at) => (shown[at] ? line : at === 0 || shown[at - 1] ? "…" : [])).join("\n");
}
