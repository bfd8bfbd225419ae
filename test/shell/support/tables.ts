import { expect, test } from "vitest";
import { isFileEffect } from "../../../src/core/effect.ts";
import { judgeExample } from "../../../src/enforce/examples.ts";
import { EXAMPLE_ROOT, ExampleFacts } from "../../../src/facts/example/facts.ts";
import { parseConstraint } from "../../../src/rules/format/constraint.ts";
import { analyseCommand } from "../../../src/shell/analyse.ts";
import { ruleText } from "../../support/scratch.ts";

export function constraint(front, id = "rule") {
  const { value, problems } = parseConstraint(ruleText(front), {
    file: `${id}.md`,
    state: "active",
    origin: "project",
  });
  expect(problems).toEqual([]);
  return value;
}

/** A command, or an object in the form of a rule's examples, judged in a world that exists only in memory. */
export function judged(example, constraints, given = {}) {
  const fields = typeof example === "string" ? { run: example } : example;
  return judgeExample({ ...fields, given: { ...given, ...fields.given } }, constraints);
}

/** One test for each case: `isStopped` must be true of those under `stop`, and false of those under `pass`. */
function table({ stop = [], pass = [] }, isStopped) {
  for (const [verb, cases] of Object.entries({ stops: stop, passes: pass })) {
    for (const each of cases) {
      test(`${verb} ${JSON.stringify(each)}`, async () => expect(await isStopped(each)).toBe(verb === "stops"));
    }
  }
}

export function ruleTable(front, { given = {}, ...cases }) {
  table(cases, async (example) => {
    const { violations } = await judged(example, [constraint(front)], given);
    return violations.some((each) => each.constraint_id === "rule");
  });
}

/** The cases that come out wrong. For tables that share one scratch checkout, and so one test. */
async function wrongCases({ stop = [], pass = [] }, isStopped) {
  const wrong = [];
  for (const each of stop) if (!(await isStopped(each))) wrong.push(["should stop", each]);
  for (const each of pass) if (await isStopped(each)) wrong.push(["should pass", each]);
  return wrong;
}

export async function expectRule(project, id, cases, options = {}) {
  expect(await wrongCases(cases, async (each) => (await project.violated(each, options)).includes(id))).toEqual([]);
}

export function analyse(command, files = {}) {
  return analyseCommand(command, EXAMPLE_ROOT, new ExampleFacts({ files }));
}

/** A command's file effects, as `kind path`. */
export function fileEffects(command, files = {}) {
  return analyse(command, files)
    .effects.filter((effect) => isFileEffect(effect) && !effect.incidental)
    .map(({ kind, path }) => `${kind} ${path.replace(`${EXAMPLE_ROOT}/`, "")}`);
}
