import type { FileChange, Replacement } from "./action.ts";

const HEADER = /^\*\*\* (Add|Update|Delete) File: (.+)/;
const MOVE = /^\*\*\* Move to: (.+)/;

interface Section {
  verb: string;
  path: string;
  lines: string[];
}

function sectionsOf(patch: string): Section[] {
  const sections: Section[] = [];
  for (const line of patch.split(/\r?\n/)) {
    const current = sections.at(-1);
    // A header may be indented, except in an update, where a leading space marks a line of context.
    const marker = current?.verb === "Update" && current.lines.length > 0 ? line : line.trimStart();
    const [, verb, path] = HEADER.exec(marker) ?? [];
    if (verb && path) sections.push({ verb, path: path.trim(), lines: [] });
    else if (marker.startsWith("*** End Patch")) sections.push({ verb: "End", path: "", lines: [] });
    else current?.lines.push(line);
  }
  return sections.filter(({ verb }) => verb !== "End");
}

function side(lines: string[], sign: "+" | "-"): string[] {
  return lines.filter((line) => line === "" || line[0] === " " || line[0] === sign).map((line) => line.slice(1));
}

function replacementsIn(lines: string[]): Replacement[] {
  const hunks: string[][] = [[]];
  for (const line of lines) {
    if (line.startsWith("@@")) hunks.push([]);
    else hunks.at(-1)?.push(line);
  }
  return hunks
    .map((hunk) => ({ old: side(hunk, "-").join("\n"), new: side(hunk, "+").join("\n") }))
    .filter((each) => each.old !== each.new);
}

/** What a patch in the `*** Begin Patch` format, which GPT models write on every host, does to each file. */
export function changesIn(patch: string): FileChange[] {
  return sectionsOf(patch).map(({ verb, path, lines }): FileChange => {
    if (verb === "Delete") return { kind: "delete", path };
    if (verb === "Add") {
      const added = lines.filter((line) => line[0] === "+").map((line) => `${line.slice(1)}\n`);
      return { kind: "write", path, content: added.join("") };
    }
    const moveTo = MOVE.exec(lines[0] ?? "")?.[1]?.trim();
    return { kind: "edit", path, replacements: replacementsIn(lines), ...(moveTo && { moveTo }) };
  });
}
