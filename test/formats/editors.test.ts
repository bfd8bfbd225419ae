import fc from "fast-check";
import { parse as parseJson } from "jsonc-parser";
import { expect, test } from "vitest";
import { parse as parseYaml, stringify } from "yaml";
import { formatWorker, parseWorker } from "../../src/features/memory/workers/format.ts";
import { JsonText } from "../../src/files/json-edit.ts";
import { setFrontMatter, setYamlList, setYamlValue } from "../../src/files/yaml-edit.ts";
import { mergeRules } from "../../src/rules/monitor/edit.ts";
import { holds } from "./support.ts";

const key = fc.constantFrom("a", "b", "c");
const word = fc.constantFrom("git", "no-force", "a b", "true", "1.10", "a: b", "#1", "é");
const comments = (text) => text.match(/note\d+/g) ?? [];

/** The ways in which one YAML value is saved. */
const yamlStyle = fc.record({
  indent: fc.constantFrom(2, 4),
  indentSeq: fc.boolean(),
  collectionStyle: fc.constantFrom("any", "any", "flow"),
  notes: fc.array(fc.constantFrom("", "", "above", "beside", "gap"), { minLength: 5, maxLength: 5 }),
  head: fc.constantFrom("", "\ufeff", "---\n", "\n", "# note99\n"),
  tail: fc.constantFrom("\n", "", "\n\n", "\n# note98", "\n...\n"),
  newline: fc.constantFrom("\n", "\r\n"),
});

function yamlText(value, { notes, head, tail, newline, ...options }) {
  const lines = stringify(value, options).trimEnd().split("\n");
  const noted = (line, at) =>
    ({ above: `  # note${at}\n${line}`, beside: `${line} # note${at}`, gap: `\n${line}` })[notes[at % 5]] ?? line;
  return (head + lines.map(noted).join("\n") + tail).replaceAll("\n", newline);
}

function expectEdit(before, after, value) {
  expect(parseYaml(after), JSON.stringify(after)).toEqual(value);
  if (before.includes("\r\n")) expect(after).not.toMatch(/(?<!\r)\n/);
}

const plainObject = (value, options = {}) => fc.dictionary(key, value, { noNullPrototype: true, ...options });

test("setting a YAML value changes that value alone, and keeps every comment", () => {
  const settings = plainObject(fc.oneof(plainObject(fc.nat(9)), fc.constant(null)));
  holds([settings, fc.constantFrom("", "null", "~"), yamlStyle, key, key], (value, nullStr, style, outer, inner) => {
    const text = yamlText(value, { ...style, nullStr });
    const edited = setYamlValue(text, [outer, inner], 42, "file");
    expectEdit(text, edited, { ...value, [outer]: { ...value[outer], [inner]: 42 } });
    expect(comments(edited)).toEqual(comments(text));
  });
});

test("setting a YAML list gives that list, and keeps every comment", () => {
  const words = fc.uniqueArray(word, { maxLength: 3 });
  holds([plainObject(fc.oneof(words, word, fc.constant(null))), yamlStyle, key, words], (value, style, name, list) => {
    const text = yamlText(value, { ...style, nullStr: "" });
    const edited = setYamlList(text, [name], list, "file");
    const found = parseYaml(edited)[name];
    expect(found.toSorted()).toEqual(list.toSorted());
    expectEdit(text, edited, { ...value, [name]: found });
    expect(comments(edited).toSorted()).toEqual(comments(text).toSorted());
  });
});

test.each([
  ["packs: [\n  git, # note1\n  cloud, # note2\n]\n", "packs: [\n  git, files, # note1\n   # note2\n]\n"],
  [
    "packs:\n  - git # note1\n  # note2\n  - cloud # note3\n",
    "packs:\n  - git # note1\n  # note2\n  # note3\n  - files\n",
  ],
])("a list's comments stay in place: %j", (text, edited) => {
  expect(setYamlList(text, ["packs"], ["git", "files"], "file")).toBe(edited);
});

test("editing a worker keeps every comment", () => {
  const constraints = fc.constantFrom("- git\n- new", "- new", "Two\nlines", "no\u00a0break", "", "# not one");
  const worker = fc.record(
    { description: word, constraints: fc.oneof(word, fc.uniqueArray(word, { minLength: 1 })) },
    { noNullPrototype: true },
  );
  holds([worker, yamlStyle, word, constraints], (value, style, description, constraints) => {
    const text = yamlText(value, style).replace("\ufeff", "");
    const edited = formatWorker({ description, constraints }, text);
    expect(parseWorker(edited, "file").value).toEqual({ description, constraints });
    expect(comments(edited).toSorted()).toEqual(comments(text).toSorted());
  });
});

test("setting front matter leaves the rest of a rule as it is", () => {
  holds([plainObject(fc.oneof(word, plainObject(word)), { minKeys: 1 }), yamlStyle], (value, style) => {
    const front = yamlText(value, { ...style, head: "", tail: "\n" });
    const body = "---\n# Title\n\nversion: 1\n".replaceAll("\n", style.newline);
    const edited = setFrontMatter(`---${style.newline}${front}${body}`, { version: "1.2.0" }, "file");
    expect(edited.endsWith(body)).toBe(true);
    expectEdit(front, edited.slice(0, -body.length), { ...value, version: "1.2.0" });
  });
});

test("merging Monitor rules sets their fields, and keeps the other rules", () => {
  const rule = fc.record({ id: key, pattern: word, message: word }, { requiredKeys: ["id"], noNullPrototype: true });
  holds([fc.uniqueArray(rule, { selector: ({ id }) => id }), yamlStyle, rule], (constraints, style, change) => {
    const text = yamlText({ constraints, other: 1 }, style);
    const merged = constraints.map((each) => (each.id === change.id ? { ...each, ...change } : each));
    if (!merged.some(({ id }) => id === change.id)) merged.push(change);
    expectEdit(text, mergeRules(text, [change], "file"), { constraints: merged, other: 1 });
  });
});

const jsonText = fc
  .tuple(
    plainObject(fc.oneof(fc.constantFrom(1, "http://a/*", "}, ]"), fc.array(fc.nat(9), { maxLength: 2 }))),
    fc.constantFrom(0, 2, "\t"),
    fc.array(fc.constantFrom("", "", "", " // note1", ' // "note2", {', " /* note3, */"), {
      minLength: 4,
      maxLength: 4,
    }),
    fc.constantFrom("", ","),
    fc.constantFrom("\n", "\r\n"),
  )
  .map(([value, indent, notes, comma, newline]) =>
    JSON.stringify(value, null, indent)
      .replace(/(?<!\{)\n\}$/, `${comma}$&`)
      .split("\n")
      .map((line, at) => line + notes[at % 4])
      .join(newline),
  );

function strictly(text) {
  const errors = [];
  const value = parseJson(text, errors, { allowTrailingComma: true });
  expect(errors, text).toEqual([]);
  return { ...value };
}

test("what is added to JSON can be removed without a trace", () => {
  holds([jsonText], (text) => {
    const json = new JsonText(text, "file");
    json.add([], "hooks", { stop: ["a"] });
    expect(strictly(json.text)).toEqual({ ...strictly(text), hooks: { stop: ["a"] } });
    json.remove(["hooks"]);
    expect(json.text).toBe(text);
  });
});

test("removing any JSON property keeps the others", () => {
  holds([jsonText, key], (text, name) => {
    const { [name]: removed, ...rest } = strictly(text);
    fc.pre(removed !== undefined);
    const json = new JsonText(text, "file");
    json.remove([name]);
    expect(strictly(json.text)).toEqual(rest);
  });
});
