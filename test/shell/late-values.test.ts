import { describe, expect, test } from "vitest";
import { analyse, fileEffects, ruleTable } from "./support/tables.ts";

test("a trap is judged with the values that it will see", () => {
  const { unresolved } = analyse(`trap 'rm -rf "$dir"' EXIT; dir=$(mktemp -d)`);
  expect(unresolved).toEqual([]);
  expect(fileEffects(`tidy() { local f=a; trap 'rm $f' EXIT; }; tidy`)).toEqual(["delete a"]);
});

test("a folder that a trap deletes is there until the end", () => {
  const line = `dir=$(mktemp -d); trap 'rm -rf $dir' EXIT; cd $dir; rm -rf src`;
  expect(fileEffects(line, { "app/src/a": "" }).filter((effect) => !effect.includes("/tmp/"))).toEqual([]);
});

describe("a command that is reached by a detour", () =>
  ruleTable(
    { when: { run: "git push --force" } },
    {
      stop: [
        "find . -name .git -execdir git push -f \\;",
        "ship() { git push -f; }; export -f ship; ls | xargs bash -c ship",
        "command -v git || git() { :; }; git push -f",
      ],
      pass: ["ship() { git push -f; }; bash -c ship"],
    },
  ));

describe("a sed block removes only the lines that reach it", () =>
  ruleTable(
    { when: { removes: "assert" } },
    {
      given: { files: { "a.py": "print(1)\nassert a\n" } },
      stop: ["sed -i '/a$/{d}' a.py"],
      pass: ["sed -i '/print/{d}' a.py", "sed -i '1,+0d' a.py"],
    },
  ));
