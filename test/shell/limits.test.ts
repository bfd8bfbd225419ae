import { describe, expect, test } from "vitest";
import { analyse, constraint, judged } from "./support/tables.ts";

const rules = [constraint({ severity: "critical", when: { run: "git push --force" } })];
const violated = async (command) => (await judged(command, rules)).violations.map((each) => each.constraint_id);

test.each([
  ["10 MB of text", `echo ${"a".repeat(10_000_000)}`, ["past-limits"]],
  ["10,000 nested substitutions", `${"echo $(".repeat(10_000)}ls${")".repeat(10_000)}`, ["past-limits"]],
  ["10,000 unclosed substitutions", "$(".repeat(10_000), ["past-limits"]],
  ["10,000 nested subshells", `${"( ".repeat(10_000)}ls${" )".repeat(10_000)}`, ["past-limits"]],
  ["10,000 wrappers", `${"env ".repeat(10_000)}ls`, ["past-limits"]],
  ["100,000 commands", "ls;".repeat(100_000), ["past-limits"]],
  ["a fork bomb", ":(){ :|:& };:", ["past-limits"]],
  ["an alias that calls itself", "git config alias.a a; git a", ["past-limits"]],
  ["a variable that doubles", `a=xx; ${"a=$a$a; ".repeat(60)}`, ["past-limits"]],
  ["100,000 nested tests of find", `find . ${"! ".repeat(100_000)}-delete`, ["past-limits"]],
  ["braces that multiply", `echo ${"{a,b}".repeat(60)}; git push -f`, ["rule"]],
  ["a huge range", "echo {1..999999999}; git push -f", ["rule"]],
  [
    "nested loops",
    "for a in {1..99}; do for b in {1..99}; do for c in {1..99}; do ls; done; done; done; git push -f",
    ["rule"],
  ],
  ["a long here-document", `cat > a <<'EOF'\n${"git push -f\n".repeat(50_000)}EOF`, []],
  ["a long chain", `${"ls && ".repeat(1_000)}git push -f`, ["rule"]],
])("%s gets a quick answer", async (_, command, expected) => {
  const start = performance.now();
  expect(await violated(command)).toEqual(expected);
  expect(performance.now() - start).toBeLessThan(3_000);
});

describe("what can't be resolved", () => {
  test.each([
    ["$TOOL push -f", "program"],
    ["rm $FILE", "path"],
    ["echo > $(pick)", "path"],
    ["echo 'unclosed", "syntax"],
  ])("%j passes, and is recorded as an unresolved %s", async (command, kind) => {
    expect(await violated(command)).toEqual([]);
    expect(analyse(command).unresolved.map((each) => each.kind)).toContain(kind);
  });

  test.each([
    ['rm -rf "$DIR"', ["unknown-delete"]],
    ["rm -rf build/$NAME", ["unknown-delete"]],
    ["cd $DIR && rm -r src", ["unknown-delete"]],
    ["pick | xargs rm -rf", ["unknown-delete"]],
    ["find $DIR -delete", ["unknown-delete"]],
    ["git status 'unclosed", ["unparseable"]],
    ["dir=$(mktemp -d); rm -rf $dir", []],
    ["rm -rf /tmp/run-$$", []],
    [`rm -rf "\${TMPDIR:-/tmp}/run"`, []],
    ['rm -rf "$(git rev-parse --show-toplevel)/dist"', []],
  ])("%j raises %j", async (command, expected) => {
    expect(await violated(command)).toEqual(expected);
  });
});
