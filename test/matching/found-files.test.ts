import { expect, test } from "vitest";
import { scratch } from "../support/scratch.ts";

test("a rule about reading covers the files that `find` picks by name", async () => {
  const project = scratch({
    files: { "data/customers/a.csv": "alice\n", "src/a.ts": "one\n" },
    rules: { customers: { when: { read: "data/customers/" } } },
  });
  for (const command of ["find . -name '*.csv' -exec head {} +", "find . -name '*.csv' | xargs cat"])
    expect(await project.violated(command), command).toEqual(["customers"]);
  for (const command of [
    "find . -name '*.csv'",
    "find . -name '*.ts' -exec cat {} +",
    "find . -name '*.csv' -not -path './data/*' -exec cat {} +",
  ])
    expect(await project.violated(command), command).toEqual([]);
});
