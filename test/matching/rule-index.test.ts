import { expect, test } from "vitest";
import { RuleIndex } from "../../src/core/match/rule-index.ts";

const WHEN = {
  push: { run: ["git push"] },
  vendor: { write: ["Vendor/**"] },
  keys: { read: ["*.key", "!public.key"] },
  accent: { write: ["café/**"] },
  text: { text: ["TODO"] },
};
const index = new RuleIndex(Object.entries(WHEN).map(([id, condition]) => ({ id, when: [condition] })));

test.each([
  ["another program", { kind: "run", names: ["ls"] }, ["text"]],
  ["its program", { kind: "run", names: ["git"] }, ["push", "text"]],
  ["another path", { kind: "edit", path: "/p/src/a.ts" }, ["accent", "text"]],
  ["its path in another case", { kind: "create", path: "/p/VENDOR/a.ts" }, ["vendor", "accent", "text"]],
  ["a read", { kind: "read", path: "/p/vendor/a.key" }, ["keys", "text"]],
  ["a folder", { kind: "delete", path: "/p", tree: true }, ["vendor", "accent", "text"]],
  ["a search", { kind: "read", path: "/p", search: {} }, ["keys", "text"]],
  ["a path that isn't ASCII", { kind: "read", path: "/p/a.\u212aey" }, ["keys", "text"]],
])("the candidates for %s", (_, effect, ids) => {
  expect(index.candidates([effect]).map(({ id }) => id)).toEqual(ids);
});
