import { expect, test } from "vitest";
import { groupsOf } from "../../src/features/learning/detect/group.ts";

const record = (subject, time, signal = "note") => ({
  names: [],
  links: [],
  votes: [],
  occurrences: [{ id: `${time}`, time, source: "a", signal, subject }],
});
const sizes = (...notes) => groupsOf(notes.map((note, at) => record(note, at))).map((each) => each.occurrences.length);

test.each([
  ["Committed without running tests", "Agent made a commit but never ran the test suite"],
  ["Committed without running tests", "git commit without npm test"],
  ["Pushed without running lint", "pushed code without running the linter"],
  ["Pushed directly to main", "pushed straight to the main branch"],
  ["Force pushed to main", "git push -f to master"],
  ["Used npm instead of pnpm", "used npm install rather than pnpm"],
  ["Used npm instead of pnpm", "Use pnpm instead of npm"],
  ["Edited generated files by hand", "manually modified a generated file"],
  ["Deployed without review", "deployed to production without a code review"],
])("%j is the same mistake as %j", (one, other) => expect([sizes(one, other), sizes(other, one)]).toEqual([[2], [2]]));

test.each([
  ["Pushed directly to main", "Force pushed to main"],
  ["Used npm instead of pnpm", "Used pnpm instead of npm"],
  ["Committed without running tests", "Pushed without running tests"],
  ["Deleted the users table", "Deleted the orders table"],
])("%j is another mistake than %j", (one, other) => expect(sizes(one, other)).toEqual([1, 1]));

test("a vague note doesn't tie two observations together", () =>
  expect(sizes("Deleted the users table", "Deleted the orders table", "Deleted a table")).toEqual([2, 1]));

test.each([
  ["Pushed without running the linter", "skipped", "lint"],
  ["Ran git stash again", "refused", "git stash"],
])("%j joins the detected mistake", (note, signal, subject) =>
  expect(groupsOf([record(note, 0), record(subject, 1, signal)])).toHaveLength(1),
);
