import { expect, test } from "vitest";
import { ruleText } from "../support/scratch.ts";
import { bare } from "./support.ts";

const BAN = { when: { run: "make wipe" }, examples: { stop: ["make wipe"], pass: ["ls"] } };
const faultsOf = async (front) => (await bare().engine.drafting.addText(ruleText(front))).faults;

test("syntax rules about the same files are different rules", async () => {
  const { engine } = bare();
  const existed = [];
  for (const name of ["alert", "confirm", "alert"]) {
    const examples = { stop: [{ write: "a.ts", text: `${name}(1);` }], pass: ["ls"] };
    const when = { write: "*.ts", code: { kind: "identifier", regex: `^${name}$` } };
    existed.push((await engine.drafting.addText(ruleText({ when, examples }))).draft.existed);
  }
  expect(existed).toEqual([false, false, true]);
});

test.each([
  ["- **Data**: Keep the sample data, which the", [1]],
  ["**Data**: Keep the sample data, which the", [1]],
  ["tests need.", [1]],
  ["2. Wipe nothing.", [4]],
  ["Keep other data", []],
])("import finds the instruction of a rule that quotes %j", async (quote, found) => {
  const project = bare({
    "AGENTS.md": "- **Data**: Keep the sample data, which the\r\n  tests need.\r\n\r\n2. Wipe nothing.\r\n",
  });
  await project.engine.drafting.addText(ruleText({ ...BAN, source: `AGENTS.md:1: ${quote}` }));
  const { lines, stale } = await project.engine.drafting.import([], { dryRun: true });
  expect(lines.filter(({ drafts }) => drafts.some(({ existed }) => existed)).map(({ line }) => line)).toEqual(found);
  expect(stale).toHaveLength(1 - found.length);
});

test.each([
  [{ when: { edit: "**" } }, true],
  [{ when: { edit: "<file...>" }, require: { did: { read: "<file>" } } }, true],
  [{ when: { edit: "db/<file...>" }, require: { did: { read: "db/<file>" } } }, false],
  [{ when: { edit: "**" }, require: { did: { read: "CONTRIBUTING.md" } } }, false],
])("%j is too broad: %s", async (front, isTooBroad) => {
  const examples = { stop: [{ edit: "db/a.sql", removes: "a", text: "b" }], pass: ["ls"] };
  expect(await faultsOf({ ...front, examples })).toEqual(isTooBroad ? [expect.stringContaining("too broad")] : []);
});

test.each([
  [{ when: { edit: "*.go", contains: "generated" } }, { edit: "a.go", text: "b" }, "ls", "given: {files"],
  [
    { when: { run: "git push" }, require: { ran: "lint *" } },
    "git push",
    "lint src --fix && git push",
    'add the argument to the command in "require.ran"',
  ],
  [{ when: { run: "make check | tail" } }, "make check | tail", "ls", "pipes_to"],
])("the refusal of %j says how to mend it", async (front, stop, pass, advice) => {
  expect(await faultsOf({ ...front, examples: { stop: [stop], pass: [pass] } })).toEqual([
    expect.stringContaining(advice),
  ]);
});
