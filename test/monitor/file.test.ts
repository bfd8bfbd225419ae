import { expect, test } from "vitest";
import { mergeRules, parseUpdate } from "../../src/rules/monitor/edit.ts";
import { parseMonitor } from "../../src/rules/monitor/read.ts";

const read = (text) => parseMonitor(text, "rules.yaml").value.constraints;
const update = (text, ...rules) => mergeRules(text, parseUpdate(JSON.stringify(rules), "input"), "rules.yaml");

const TEXT = `constraints:
-   id: a
    pattern: aaa   # why
    message: A long message
      on two lines
    whitelist:
    - old

-   {id: b, pattern: bbb}
-   id: c
    pattern: ccc

# Settings
settings: {x:   1}
`;

test.each([
  ["as written", (text) => text],
  ["with CRLF and a BOM", (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`],
  ["with keys in capitals", (text) => text.replace("constraints", "Constraints").replace("pattern", "Pattern")],
])("an update changes only what it names, in a file %s", (_, save) => {
  const rules = [
    { id: "a", pattern: "x: y", whitelist: ["new"], enabled: false },
    { id: "b", pattern: "bbb", severity: "info" },
    { ID: "d", pattern: "ddd" },
  ];
  const expected = TEXT.replace("aaa", '"x: y"')
    .replace("\n    - old", ' ["new"]\n    enabled: false')
    .replace("bbb", 'bbb, severity: "info"')
    .replace("ccc", "ccc\n- id: d\n  pattern: ddd");
  expect(update(save(TEXT), ...rules)).toBe(save(expected));
});

test.each(["", "# None yet\n", "constraints:\n", "constraints: []\n", "settings: {}\n"])(
  "an update fills %j",
  (text) => {
    const updated = update(text, { id: "a", pattern: "a" }, { id: "b", pattern: "b" });
    expect(read(updated).map(({ id }) => id)).toEqual(["a", "b"]);
    expect(updated).not.toMatch(/^ {5}/m);
  },
);

test.each(["[write, EDIT]", "Write|Edit", "Write, Edit"])("tool_filter: %s names both tools", (tools) => {
  const [rule] = read(`constraints:\n- id: a\n  pattern: a\n  tool_filter: ${tools}\n`);
  expect(rule.when[0].limits.tools).toEqual(["Write", "Edit"]);
});

test("a rule takes the fields that it merges in", () => {
  const [, rule] = read("constraints:\n- &a {id: a, pattern: a, severity: error}\n- {<<: *a, id: b}\n");
  expect(rule).toMatchObject({ id: "b", level: "error" });
});
