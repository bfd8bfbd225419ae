import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";

test("actionlint accepts the project's own workflow", ({ skip }) => {
  skip(!process.env.CI && spawnSync("actionlint", ["--version"]).status !== 0, "actionlint isn't on the PATH");
  expect(spawnSync("actionlint", [".github/workflows/test.yml"], { encoding: "utf8" })).toMatchObject({
    status: 0,
    stdout: "",
  });
});
