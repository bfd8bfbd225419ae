import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { scratch } from "../support/scratch.ts";

test.each([
  ["ce li", "list lifecycle"],
  ["constraints observations con", "confirm"],
  ["constraints check --dr", "--dry-run"],
  ["constraints team token cr", "create"],
  ["constraints lifecycle CON-1 reti", "retiring retired"],
])("bash completes %s to %s", (line, words) => {
  const script = scratch({ git: false }).cli(["completions", "bash"]).stdout;
  const typed = `COMP_WORDS=(${line}); COMP_CWORD=${line.split(" ").length - 1}; _constraints; echo "\${COMPREPLY[*]}"`;
  expect(execFileSync("bash", ["-c", `${script}\n${typed}`], { encoding: "utf8" })).toBe(`${words}\n`);
});
