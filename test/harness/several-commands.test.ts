import { expect, test } from "vitest";
import { entry, harness, withHarness } from "./support.ts";

const block = (...lines) => ["", "```sh", ...lines, "```"].join("\n  ");

test("a Tool of several parts passes only if every part ran and passed", () => {
  const tools = [
    [block("false", "true"), "fail"],
    [block("! grep -q 'Keep it' HARNESS.md", "true"), "fail"],
    [block("# From the parent folder", "cd ..", "! test -f HARNESS.md", "true"), "pass"],
    ["`test -d .`\n  `test -d missing`", "fail"],
    ["\n  - `true`\n  - Go coverage tool", "unchecked"],
    ["\n  - `false`\n  - Go coverage tool", "fail"],
  ];
  const project = withHarness(harness(...tools.map(([tool], index) => entry(`Rule ${index}`, { tool }))));
  const { results } = JSON.parse(project.cli(["audit", "--trust", "--json"]).stdout);
  expect(results.slice(0, tools.length).map(({ status }) => status)).toEqual(tools.map(([, status]) => status));
});
