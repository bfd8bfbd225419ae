/** Consecutive lines of one version of a file. */
export interface Hunk {
  line: number;
  text: string;
}

export interface FileDiff {
  kind: "create" | "edit" | "delete";
  /** From the top of the checkout. */
  path: string;
  /** The path before a rename. */
  from?: string;
  /** Git's ids of the two versions. */
  blobs: { before?: string; after?: string };
  /** Its part of the diff. */
  source: string;
  added: Hunk[];
  removed: Hunk[];
}

/** The options that make git print what `parseDiff` reads, whatever the person's config says. */
export const DIFF_FORM = ["--unified=0", "--inter-hunk-context=0", "--no-prefix", "--full-index", "--find-renames"];

const PART = 50_000;

const ESCAPES: Record<string, string> = { a: "\x07", b: "\b", t: "\t", n: "\n", v: "\v", f: "\f", r: "\r" };

function unquote(path: string): string {
  if (path[0] !== '"') return path;
  const plain = (_: string, code: string) =>
    code.length === 3 ? String.fromCharCode(Number.parseInt(code, 8)) : (ESCAPES[code] ?? code);
  return path.slice(1, -1).replace(/\\([0-7]{3}|.)/g, plain);
}

/** Its text is made on each use: to keep a second copy of a large diff costs more in garbage collection. */
class SignedHunk implements Hunk {
  readonly line: number;
  private readonly signed: string;

  /** `lines` is a run of lines that each follow a newline and the sign. */
  constructor(line: string | undefined, lines: string) {
    const note = lines.lastIndexOf("\n");
    this.line = Number(line);
    this.signed = lines[note + 1] === "\\" ? lines.slice(0, note) : lines;
  }

  get text(): string {
    const { signed } = this;
    let text = "";
    // A replacement holds a hundred bytes for each line until it ends, so a long hunk is taken in parts.
    for (let [from, to] = [0, 0]; from < signed.length; from = to) {
      to = signed.indexOf("\n", from + PART);
      if (to < 0) to = signed.length;
      text += signed.slice(from, to).split(signed.slice(0, 2)).join("\n");
    }
    return text.slice(1);
  }
}

/** Without a rename, the first line has the same name twice. If the two differ, they start with `a/` and `b/`. */
function pathIn(names: string): string {
  const first = names.slice(0, (names.length - 1) / 2);
  return names.endsWith(` ${first}`) ? unquote(first) : unquote(first).replace(/^[^/]*\//, "");
}

function fileOf(section: string): FileDiff {
  const [header = "", ...hunks] = section.split("\n@@ ");
  const [names = ""] = header.split("\n", 1);
  const [, from, to] = /\nrename from ([^\n]*)\nrename to ([^\n]*)/.exec(header) ?? [];
  const [, before, after] = /\nindex (\w+)\.\.(\w+)/.exec(header) ?? [];
  const file: FileDiff = {
    kind: header.includes("\nnew file") ? "create" : header.includes("\ndeleted file") ? "delete" : "edit",
    path: to === undefined ? pathIn(names) : unquote(to),
    from: from && unquote(from),
    blobs: { before, after },
    source: section,
    added: [],
    removed: [],
  };
  for (const hunk of hunks) {
    const [, oldLine, newLine] = /^-(\d+)\S* \+(\d+)/.exec(hunk) ?? [];
    const [start, plus] = [hunk.indexOf("\n"), hunk.indexOf("\n+")];
    if (plus !== start) file.removed.push(new SignedHunk(oldLine, hunk.slice(start, plus < 0 ? undefined : plus)));
    if (plus >= 0) file.added.push(new SignedHunk(newLine, hunk.slice(plus)));
  }
  return file;
}

export function parseDiff(diff: string): FileDiff[] {
  const marker = "diff --git ";
  const start = diff.indexOf(marker);
  return start < 0
    ? []
    : diff
        .slice(start + marker.length, -1)
        .split(`\n${marker}`)
        .map(fileOf);
}
