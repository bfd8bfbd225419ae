import { excerpt } from "../secrets/redact.ts";
import type { TestCase } from "./test-source.ts";

/** A file's tests before and after a change, and what excuses a loss. The excuses are asked for only after one. */
export interface TestEdit {
  before: TestCase[];
  after: TestCase[];
  /** The file's tests in the last commit. */
  committed(): TestCase[];
  /** The agent wrote a test of this name in this file, or in another. */
  wrote(name: string): "here" | "elsewhere" | undefined;
}

const sum = (tests: TestCase[], key: "skips" | "assertions") => tests.reduce((total, test) => total + test[key], 0);
const quoted = ({ name }: TestCase) => (name ? `the test "${excerpt(name, 80)}"` : "the file's tests");

/** Several tests may have one name, each in its own group. */
function byName(tests: TestCase[]): Map<string, TestCase[]> {
  const named = new Map<string, TestCase[]>();
  for (const test of tests) {
    const namesakes = named.get(test.name);
    if (namesakes) namesakes.push(test);
    else named.set(test.name, [test]);
  }
  return named;
}

/** The tests, not groups, that `others` has no counterpart for. */
export function testsMissingFrom(others: TestCase[], tests: TestCase[]): TestCase[] {
  const named = byName(others);
  return tests.filter(({ name, isGroup }) => !isGroup && !named.get(name)?.pop());
}

/** How a change weakens a file's tests, as the end of "which …". Undefined if it doesn't. */
export function weakeningOfTests({ before, after, committed, wrote }: TestEdit): string | undefined {
  const [old, next] = [byName(before), byName(after)];
  let saved: Map<string, TestCase[]> | undefined;
  const savedAs = (name: string) => {
    saved ??= byName(committed());
    return saved.get(name);
  };
  const isScratch = ({ name }: TestCase) => wrote(name) === "here" && !savedAs(name);

  const focused = after.filter(({ isFocused }) => isFocused);
  if (focused[0] && before.length > 1 && focused.length > before.filter(({ isFocused }) => isFocused).length)
    return `skips every test but "${excerpt(focused[0].name, 80)}"`;

  for (const [name, [test, ...namesakes]] of old) {
    if (!test || before.length === 1) continue;
    // A mark on a group skips all of its tests, so it is harmless only where they are all scratch tests.
    const affected = test.isGroup ? before.filter(({ isGroup }) => !isGroup) : [test];
    const isSkipped = sum(next.get(name) ?? [], "skips") > sum([test, ...namesakes], "skips");
    if (isSkipped && sum(after, "skips") > sum(before, "skips") && !affected.every(isScratch))
      return `skips ${quoted(test)}`;
  }

  const gone = testsMissingFrom(after, before);
  const added = testsMissingFrom(before, after).filter(({ skips }) => skips === 0);
  const lost = gone.filter((test) => test.skips === 0 && wrote(test.name) !== "elsewhere" && !isScratch(test));
  const removed = sum(before, "assertions") - sum(after, "assertions");
  // A new test in the place of an old one is a renamed test, and tests that keep their assertions were merged.
  const isMerged = sum(lost, "assertions") > 0 && removed <= 0 && added.length > 0;
  if (lost[0] && lost.length > added.length && !isMerged) return `deletes ${quoted(lost[0])}`;

  if (removed <= 0) return undefined;
  if (lost[0] && sum(added, "assertions") === 0 && sum(lost, "assertions") > 0) return `empties ${quoted(lost[0])}`;
  const stripped = [...old].find(([name, tests]) => {
    const [had, has] = [sum(tests, "assertions"), sum(next.get(name) ?? [], "assertions")];
    if (next.get(name)?.length !== tests.length || has >= had || tests.every(isScratch)) return false;
    // Assertions that were added since the last commit may be taken out again.
    return has < Math.min(had, sum(savedAs(name) ?? tests, "assertions"));
  })?.[1][0];
  return stripped && `removes assertions from ${quoted(stripped)}`;
}
