import fc from "fast-check";
import { expect, test } from "vitest";
import { parseHarness } from "../../src/rules/harness/read.ts";
import { toolText } from "../../src/rules/harness/tool.ts";
import { addConstraint, setFields, setStatus, statusValue } from "../../src/rules/harness/write.ts";
import { entry } from "./support.ts";

const SETTINGS = { seed: 5, numRuns: 300 };
const words = fc
  .array(fc.constantFrom("keep", "naïve", "$&", "`<!--`", "`-->`", "**bold**", "a#b", "规则"), { minLength: 1 })
  .map((all) => all.join(" "));
const rule = fc.record({
  text: words,
  more: fc.constantFrom("", "\n  and more", "\n\n  - nested"),
  gap: fc.constantFrom("", "\n"),
  tool: fc.constantFrom("none yet", "make a\n  --fast", "\n  - `make a`\n  - `make b`", "make a <!-- slow -->"),
  after: fc.constantFrom("", "\n", "\n\n---\n", `\n\n<!-- Quotes \`-->\`\n\n${entry("Hidden")}-->\n`),
});
const file = fc
  .record({
    rules: fc.array(rule, { minLength: 1, maxLength: 5 }),
    marks: fc.constantFrom("##", "###"),
    newline: fc.constantFrom("\n", "\r\n"),
    start: fc.constantFrom("", "\ufeff"),
    end: fc.constantFrom("", "\n", "\n\n## Status\n\nLast audit: never\n"),
  })
  .map(({ rules, marks, newline, start, end }) => {
    const written = rules.map(
      ({ text, more, gap, tool, after }, index) =>
        `${marks} Rule ${index}\n${gap}- **Rule**: ${text}${more}\n- **Enforcement**: unverified\n- **Tool**: ${tool}\n- **Scope**: pr${after}`,
    );
    return {
      count: rules.length,
      newline,
      text: `${start}## Constraints\n\n${written.join("\n")}${end}`.replaceAll("\n", newline),
    };
  });

const rulesIn = (text) => parseHarness(text, "HARNESS.md").value.map(({ id, declared }) => [id, declared.fields]);

/** What is left of the old text once the start and the end that it shares with the new are taken away. */
function lost(before, after) {
  let [start, end] = [0, 0];
  while (start < before.length && before[start] === after[start]) start++;
  while (start + end < before.length && before.at(-1 - end) === after.at(-1 - end)) end++;
  return before.slice(start, before.length - end);
}

test("adding a rule only inserts, in the file's own line ends, and reads back", () => {
  const property = fc.property(file, words, ({ text, count, newline }, Rule) => {
    const fields = { Rule, Enforcement: "agent" };
    const next = addConstraint(text, "New", fields);
    expect(rulesIn(text)).toHaveLength(count);
    expect(rulesIn(next)).toEqual([...rulesIn(text), ["new", fields]]);
    expect(lost(text, next)).toBe("");
    expect(next.replaceAll(newline, "")).not.toMatch(/[\r\n]/);
  });
  fc.assert(property, SETTINGS);
});

test("setting a field replaces its value and nothing else", () => {
  const property = fc.property(file, fc.nat(), words, ({ text, count }, pick, command) => {
    const id = `rule-${pick % count}`;
    const Tool = toolText(`make ${command}`);
    const next = setFields(setFields(text, id, { Tool }), id, { Enforcement: "deterministic" });
    const expected = rulesIn(text).map(([each, fields]) => [
      each,
      each === id ? { ...fields, Tool, Enforcement: "deterministic" } : fields,
    ]);
    expect(rulesIn(next)).toEqual(expected);
    expect(parseHarness(next, "").value[pick % count].require.passes).toEqual([`make ${command}`]);
    const old = rulesIn(text)[pick % count][1].Tool;
    expect(old).toContain(
      lost(text, setFields(text, id, { Tool }))
        .replaceAll("\r", "")
        .trim(),
    );
  });
  fc.assert(property, SETTINGS);
});

test("the Status block reads back, and changes no rule", () => {
  const property = fc.property(file, ({ text }) => {
    const fields = { "Last audit": "2030-01-02", "Drift detected": "no" };
    const next = setStatus(text, fields);
    expect(Object.keys(fields).map((name) => statusValue(next, name))).toEqual(Object.values(fields));
    expect(setStatus(next, fields)).toBe(next);
    expect(rulesIn(next)).toEqual(rulesIn(text));
  });
  fc.assert(property, SETTINGS);
});
