import { readdirSync, utimesSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { scratch } from "../support/scratch.ts";

const CODE = "../home/.local/state/constraint-engine/code";

test("compiled code that is damaged is made again", () => {
  const project = scratch({ rules: { pip: { when: { run: "pip" } } } });
  project.cli(["test"]);
  const folder = project.path(`${CODE}/${readdirSync(project.path(CODE))[0]}`);
  expect(readdirSync(folder)).toEqual(expect.arrayContaining(["test", "zod.cjs"]));
  for (const name of readdirSync(folder)) writeFileSync(`${folder}/${name}`, "damaged");
  project.rule("pip", { when: { run: "pip" }, examples: { stop: ["pip list"] } });

  expect(project.cli(["test"])).toMatchObject({ status: 0, stderr: "" });
  expect(project.read(`${folder}/zod.cjs`)).not.toBe("damaged");
});

test("a new build removes the code of builds that are a week old", () => {
  const project = scratch({ files: { [`${CODE}/old/check`]: "", [`${CODE}/recent/check`]: "" } });
  const then = new Date(Date.now() - 8 * 86_400_000);
  utimesSync(project.path(`${CODE}/old`), then, then);
  project.cli(["list"]);

  expect([project.has(`${CODE}/old`), project.has(`${CODE}/recent`)]).toEqual([false, true]);
});
