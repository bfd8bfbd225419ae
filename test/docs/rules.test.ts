import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { runExamples } from "../../src/enforce/examples.ts";
import { faultsOf } from "../../src/features/drafting/testing/verify.ts";
import { parseConstraint } from "../../src/rules/format/constraint.ts";
import { PAGES, rulesOf } from "./pages.ts";

const COOKBOOK = "docs/reference/cookbook.md";

function load(text) {
  const { value, problems } = parseConstraint(text, { file: "rule.md", state: "active", origin: "project" });
  expect(problems).toEqual([]);
  return value;
}

test("each recipe in the cookbook has one rule", () => {
  const recipes = readFileSync(new URL(`../../${COOKBOOK}`, import.meta.url), "utf8").match(/^### /gm);
  expect(rulesOf(COOKBOOK)).toHaveLength(recipes.length);
});

test.each(rulesOf(COOKBOOK))("the verifier admits $statement", async ({ text }) => {
  const rule = load(text);
  expect(rule.when).not.toEqual([]);
  expect(await faultsOf(rule)).toEqual([]);
});

const ELSEWHERE = PAGES.filter((page) => page !== COOKBOOK).flatMap((page) =>
  rulesOf(page).map((rule) => ({ page, ...rule })),
);

test.each(ELSEWHERE)("$statement, in $page, loads and keeps its examples", async ({ text }) => {
  expect((await runExamples(load(text))).filter(({ passed }) => !passed)).toEqual([]);
});
