import { expect, test } from "vitest";
import { sarifOf } from "../../src/apps/cli/audit/sarif.ts";

const broken = (id, count, blocking) => ({
  constraint_id: id,
  statement: id,
  status: blocking ? "fail" : "warn",
  blocking,
  findings: Array.from({ length: count }, (_, line) => ({ file: "a.ts", line: line + 1, text: "x" })),
});

test("past GitHub's limit, SARIF keeps every rule and the errors, and says what is left out", () => {
  const report = {
    folder: "",
    problems: [],
    waivers: [],
    results: [broken("mild", 10, false), broken("many", 30_000, true), broken("rare", 1, true)],
  };
  const { results } = sarifOf(report).runs[0];
  const of = (id) => results.filter(({ ruleId }) => ruleId === id).map(({ message }) => message.text);

  expect(["mild", "many", "rare"].map((id) => of(id).length)).toEqual([1, 24_998, 1]);
  expect([of("mild")[0], of("many")[0], of("rare")[0]]).toEqual([
    expect.stringContaining("limit: 9."),
    expect.stringContaining("limit: 5002."),
    "rare: x",
  ]);
});
