import fc from "fast-check";
import { expect, test } from "vitest";
import { DIFF_FORM, parseDiff } from "../../src/facts/git/diff-format.ts";
import { scratch } from "../support/scratch.ts";

const line = fc.constantFrom("a", "b", "", "+c", "-d", "++ e", "@@ -1 +1 @@", "diff --git f f", "\\ g", "é\r");
const version = fc.record({ lines: fc.array(line, { maxLength: 8 }), ends: fc.boolean() });
const textOf = ({ lines, ends }) => [...lines, "last"].join("\n") + (ends ? "\n" : "");

/** What is left of a text without the hunks' lines, each of which must stand where its hunk says. */
function without(text, hunks) {
  const lines = text.replace(/\n$/, "").split("\n");
  for (const { line, text } of hunks.toReversed()) {
    const own = text.split("\n");
    expect(lines.splice(line - 1, own.length)).toEqual(own);
  }
  return lines;
}

test("the hunks that are read from git's diff account for the whole change", () => {
  const pairs = fc.sample(fc.tuple(version, version), { seed: 5, numRuns: 200 }).map((pair) => pair.map(textOf));
  const files = (side) => Object.fromEntries(pairs.map((pair, index) => [`file ${index}`, pair[side]]));
  const project = scratch({ files: files(0) });
  project.write(files(1));
  const diffs = parseDiff(project.git("diff", ...DIFF_FORM));

  expect(diffs).toHaveLength(pairs.filter(([before, after]) => before !== after).length);
  for (const { path, removed, added } of diffs) {
    const [before, after] = pairs[path.slice("file ".length)];
    expect(without(before, removed)).toEqual(without(after, added));
  }
});
