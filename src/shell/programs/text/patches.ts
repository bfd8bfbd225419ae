import { basename } from "../../../core/paths.ts";
import type { Call } from "../../call.ts";
import { isKnown } from "../../expansion/holes.ts";
import { unescaped } from "./printers.ts";

/** One side of a file's patch. A side with no name is a file that isn't there. */
interface Side {
  name?: string;
  lines: string[];
}

interface FilePatch {
  sides: [Side, Side];
  /** Git's way of saying that the new file is made from the old one. */
  origin?: "rename" | "copy";
}

/** Git puts a name with unusual characters in quotes, and writes its bytes as escapes. */
function nameIn(text: string): string | undefined {
  const name = (text.split("\t", 1)[0] ?? "").trim();
  if (name[0] !== '"') return name === "/dev/null" ? undefined : name;
  return unescaped(name.slice(1, -1)).replace(/[\x80-\xff]+/g, (bytes) => Buffer.from(bytes, "latin1").toString());
}

/** Git's own header is all there is of a rename, a change of mode, and an empty or binary file. */
function readHeader(patch: FilePatch, line: string): void {
  const [, origin, end, name = ""] = /^(rename|copy) (from|to) (.+)/.exec(line) ?? [];
  if (origin) {
    patch.origin = origin as FilePatch["origin"];
    patch.sides[end === "from" ? 0 : 1].name = `./${nameIn(name)}`;
  } else if (/^(new|deleted) file mode/.test(line)) patch.sides[line[0] === "n" ? 0 : 1].name = undefined;
}

function patchesIn(diff: string): FilePatch[] {
  const patches: FilePatch[] = [];
  const start = (...names: [string, string]) =>
    patches.push({ sides: names.map((name): Side => ({ name: nameIn(name), lines: [] })) as [Side, Side] });
  const lines = diff.split(/\r?\n/);
  let inHeader = false;
  for (let at = 0; at < lines.length; at++) {
    const [line = "", next = "", third = ""] = lines.slice(at, at + 3);
    const patch = patches.at(-1);
    if (line.startsWith("diff --git ")) {
      const names = line.slice("diff --git ".length);
      start(names.slice(0, names.length / 2), names.slice(names.length / 2));
      inHeader = true;
    } else if (line.startsWith("--- ") && next.startsWith("+++ ") && (inHeader || third.startsWith("@@"))) {
      const own = inHeader ? patches.pop() : undefined;
      if (own?.origin) patches.push(own);
      else start(line.slice(4), next.slice(4));
      inHeader = false;
      at++;
    } else if (patch && inHeader) readHeader(patch, line);
    else patch?.sides["-+".indexOf(line[0] ?? " ")]?.lines.push(line.slice(1));
  }
  return patches;
}

/** The file effects of a unified diff. Without `strip`, only each file's base name counts, as for `patch`. */
export function applyPatch(
  { files, line, name: program }: Call,
  diff: string,
  strip: number | undefined,
  reversed: boolean,
): void {
  const pathOf = (name: string) => {
    if (strip !== undefined) return name.split("/").slice(strip).join("/");
    return files.kind(name) ? name : basename(name);
  };
  for (const { sides, origin } of patchesIn(diff)) {
    const [old, next] = reversed ? [sides[1], sides[0]] : sides;
    const [from, to] = [old, next].map(({ name }) => name && pathOf(name));
    const [removed, added] = [old.lines.join("\n"), next.lines.join("\n")];
    if (to === undefined) files.remove(from ?? "", { recoverable: true });
    else if (from === undefined) files.write(to, { text: added });
    else {
      if (origin) files.transfer([from], to, { move: origin === "rename", into: false });
      // `diff -u a a.new` makes a patch for whichever of the two is there.
      const path = !origin && !files.kind(to) && files.kind(from) ? from : to;
      // `patch` leaves a hunk that doesn't fit in files of its own.
      const content = program === "patch" ? (files.reader(path)() ?? "") : undefined;
      if (content !== undefined && !(isKnown(content) && old.lines.every((each) => content.includes(each))))
        line.giveUp("path", `${path}.rej`);
      if (!origin || removed || added)
        files.write(path, { inPlace: { kind: "replacements", replacements: [{ old: removed, new: added }] } });
    }
  }
}
