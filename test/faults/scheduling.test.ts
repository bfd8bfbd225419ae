import { describe, expect, test } from "vitest";
import { OutOfTime } from "../../src/core/out-of-time.ts";
import { evaluate } from "../../src/enforce/evaluate.ts";
import { daemonScheduler, singleCallerScheduler } from "../../src/enforce/scheduler.ts";
import { EXAMPLE_ROOT, ExampleFacts } from "../../src/facts/example/facts.ts";
import { FetchedFacts } from "../../src/facts/fetched-facts.ts";
import { constraint } from "../shell/support/tables.ts";

const constraints = [
  constraint({ severity: "critical", when: { delete: "notes.md", unsaved: true } }, "needs-fact"),
  constraint({ when: { run: "rm" } }, "needs-none"),
];
const area = { rootOf: () => EXAMPLE_ROOT, covers: () => true };

/** Judges a delete in a world where these facts are replaced. */
async function judged(facts, inputs) {
  const { findings } = await evaluate(
    { kind: "shell", command: "rm notes.md" },
    { cwd: EXAMPLE_ROOT },
    {
      facts: Object.assign(new ExampleFacts({ files: { "notes.md": "a" } }), facts),
      scopesFor: () => [{ constraints, area }],
      ...inputs,
    },
  );
  return findings.map(({ constraint, unchecked, violation }) => [constraint.id, violation.response, unchecked]);
}

function bug() {
  throw new TypeError("a bug");
}

/** The daemon's scheduler also gives up when the machine is busy, but never twenty times in a row. */
const retry = 20;

describe.each([
  ["in a process with one caller", singleCallerScheduler()],
  ["in the daemon", daemonScheduler],
])("%s", (_, scheduler) => {
  test("a bug in judging a rule is named, and the other rules are checked", { retry }, async () => {
    expect(await judged({ unsaved: bug }, { scheduler })).toEqual([
      ["needs-fact", "ask", "a bug"],
      ["needs-none", "deny", undefined],
    ]);
  });

  test("a bug in understanding the action is thrown as it is", { retry }, async () => {
    await expect(judged({ real: bug }, { scheduler })).rejects.toThrow(new TypeError("a bug"));
  });
});

function neverArriving() {
  const fetched = new FetchedFacts();
  return () => fetched.get("key", () => new Promise(() => {}));
}

test("a bug is named even if the second try runs out of time", async () => {
  const tries = [bug];
  const waits = neverArriving();
  const [first] = await judged({ unsaved: () => (tries.pop() ?? waits)() }, { timeLimit: 2_000 });
  expect(first).toEqual(["needs-fact", "ask", "a bug"]);
});

test("a fact that never arrives leaves only its own rule unchecked", async () => {
  expect(await judged({ unsaved: neverArriving() }, { timeLimit: 2_000 })).toEqual([
    ["needs-fact", "ask", "the time for the whole decision ran out"],
    ["needs-none", "deny", undefined],
  ]);
});

test("the daemon hands back a decision that runs out of time", async () => {
  const inputs = { scheduler: daemonScheduler, timeLimit: 1_100 };
  await expect(judged({ unsaved: neverArriving() }, inputs)).rejects.toBeInstanceOf(OutOfTime);
});
