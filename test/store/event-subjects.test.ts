import { expect, test } from "vitest";
import { fromStored, toStored } from "../../src/core/events/event-subjects.ts";

test.each([
  ["violation", "rule"],
  ["run", "pattern"],
  ["approval", "name"],
  ["trust", "textDigest"],
  ["trace", "agent"],
])("a %s event's %s is stored in the rule column, and read back under its own name", (kind, name) => {
  const named = { kind, session: "s", [name]: "subject" };

  expect(toStored(named)).toStrictEqual({ kind, session: "s", rule: "subject" });
  expect(fromStored(toStored(named))).toStrictEqual(named);
});
