import { expect, test } from "vitest";
import { holds } from "../formats/support.ts";
import { PARTLY_PREDICTED, PREDICTED } from "./support/bash-lines.ts";
import { scriptsOf } from "./support/bash-scripts.ts";
import { comparison } from "./support/real-bash.ts";

test("what bash does with these lines was predicted to the letter", () => {
  const results = PREDICTED.map(comparison());
  expect(results.flatMap(({ faults, open }) => [...faults, ...open])).toEqual([]);
  expect(PREDICTED.filter((_, at) => results[at].count === 0)).toEqual([]);
});

test("what can't be predicted is marked unresolved", () => {
  expect(PARTLY_PREDICTED.map(comparison()).flatMap(({ faults }) => faults)).toEqual([]);
});

test("so it is when they are put together, and what is proven really succeeded", () => {
  const compare = comparison();
  holds([scriptsOf([...PREDICTED, ...PARTLY_PREDICTED])], (line) => expect(compare(line).faults).toEqual([]), 150);
});
