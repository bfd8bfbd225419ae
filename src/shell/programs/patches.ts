import type { Call } from "../call.ts";

/** The file effects of a unified diff. */
export function applyPatch(call: Call, diff: string, strip: number, reversed: boolean): void {
  const { files } = call;
  const sections = diff.split(/^--- ([^\t\n]+).*\n\+\+\+ ([^\t\n]+).*\n/m);
  const pathOf = (name = "") =>
    name.trim() === "/dev/null" ? undefined : name.trim().split("/").slice(strip).join("/");
  for (let index = 1; index < sections.length; index += 3) {
    const sides = ["-", "+"].map((sign, side) => ({
      path: pathOf(sections[index + side]),
      text: (sections[index + 2] ?? "")
        .split("\n")
        .flatMap((line) => (line[0] === sign ? line.slice(1) : []))
        .join("\n"),
    }));
    const [old, next] = reversed ? sides.reverse() : sides;
    if (!old || !next) continue;
    if (next.path === undefined) files.remove(old.path ?? "", { recoverable: true });
    else if (old.path === undefined) files.write(next.path, { text: next.text });
    else
      files.write(next.path, { inPlace: { kind: "replacements", replacements: [{ old: old.text, new: next.text }] } });
  }
}
