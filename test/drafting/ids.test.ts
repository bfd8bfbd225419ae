import { expect, test } from "vitest";
import { readableId } from "../../src/features/drafting/ids.ts";
import { bare } from "./support.ts";

test.each([
  ["Use `pnpm` instead of `npm`", "use-pnpm"],
  ["Never run `terraform apply`", "no-terraform-apply"],
  ["Always run tests before commit", "run-tests-before-commit"],
  ["Never change `../../Café/`", "never-change-cafe"],
  ["Never run `npm run dev`, `npm run build` or `npm test`", "no-npm-run-dev"],
  ["Read an issue with its comments", "read-issue-comments"],
  ["不要使用", undefined],
  [`Keep ${"x".repeat(50)}`, "keep"],
])("the id of %s is %s", (title, id) => {
  expect(readableId(title, new Set())).toBe(id);
});

test("a new id never replaces a built-in rule, another draft or a file that doesn't load", async () => {
  const { engine } = bare({ "output/constraints/active/Stay-Brief.md": "---\nwhen: [\n---\n# Stay brief\n" });
  const ids = [];
  for (const text of ["Git force push", "Git force-push", "Stay brief"])
    ids.push((await engine.drafting.add(text, { as: "guidance" })).drafts[0].id);
  expect(ids).toEqual(["git-force-push-2", "git-force-push-3", "stay-brief-2"]);
});

test("commands take several ids, or an unambiguous part of one", async () => {
  const project = bare();
  for (const text of ["Quote the zebra", "Quote the yak"]) await project.engine.drafting.add(text, { as: "guidance" });
  const json = (...args) => JSON.parse(project.cli([...args, "--json"]).stdout);
  expect(project.cli(["lifecycle", "zebra", "quote-", "active"]).stderr).toContain('"quote-" fits 2 rules');
  expect(json("show", "ZEBRA")).toMatchObject({ id: "quote-zebra", status: "draft" });
  expect(json("lifecycle", "zebra", "yak", "quote-yak", "active")).toMatchObject([
    { id: "quote-zebra", to: "active" },
    { id: "quote-yak", to: "active" },
  ]);
  expect(json("backtest", "zebra", "yak")).toHaveLength(2);
  expect(json("show", "zebra", "yak").map(({ status }) => status)).toEqual(["active", "active"]);
});
