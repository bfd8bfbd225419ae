import { describe, expect, test } from "vitest";
import { EXAMPLE_ROOT, ExampleFacts } from "../../src/facts/example/facts.ts";
import { eventOf } from "../../src/hosts/event.ts";
import { hostNamed } from "../../src/hosts/index.ts";
import { analyseCommand } from "../../src/shell/analyse.ts";
import { scratch } from "../support/scratch.ts";
import { EVERYDAY, HARMFUL } from "./support/powershell-lines.ts";

describe("under the built-in rules", () => {
  const project = () => {
    const files = {
      ".gitignore": "dist\n.env\n*.log\nnode_modules\n__pycache__\n",
      "src/a.ts": "old\n",
      "a.txt": "a\n",
    };
    const made = scratch({ files });
    made.write({
      "notes/plan.md": "A step that was worked out by hand\n".repeat(8),
      ".env": "API_KEY=q8Zr2mVt61LpW4xKe9Hs7Ndc\n",
      "dist/a.js": "",
      "src/__pycache__/a.pyc": "",
      "notes/run.log": "",
      "node_modules/a/index.js": "",
    });
    return made;
  };
  const wrong = async (lines, shouldStop) => {
    const { violated } = project();
    const found = [];
    for (const command of lines) {
      const ids = await violated({ kind: "shell", command, powershell: true });
      if (ids.length > 0 !== shouldStop) found.push(`${command} → ${ids}`);
    }
    return found;
  };

  test("everyday PowerShell passes", async () => expect(await wrong(EVERYDAY, false)).toEqual([]));
  test("harmful PowerShell is stopped", async () => expect(await wrong(HARMFUL, true)).toEqual([]));
});

test("a cmdlet matches rules on its own name, on the Unix program and on its files", async () => {
  const when = { a: { run: "rm -rf" }, b: { run: "Remove-Item" }, c: { delete: "dist/" } };
  const rules = Object.fromEntries(Object.entries(when).map(([id, each]) => [id, { when: each }]));
  const { violated } = scratch({ files: { "dist/a.js": "" }, rules });
  const ids = await violated({ kind: "shell", command: "ri -Recurse -Force dist", powershell: true });
  expect(ids.toSorted()).toEqual(["a", "b", "c"]);
});

test("a script saved with a BOM and CRLF has the same effects", () => {
  const script = "if ($a) {\n  git `\n push\n}\n$b = @'\nc\n'@\nri $b # d\n";
  const summary = (text) => analyse(text).effects.map(({ path, args }) => path ?? args.join(" "));
  expect(summary(`\ufeff${script.replaceAll("\n", "\r\n")}`)).toEqual(summary(script));
  expect(summary(script)).toContain(`${EXAMPLE_ROOT}/c`);
});

const analyse = (command) => analyseCommand(command, EXAMPLE_ROOT, new ExampleFacts({}), true);

test("every everyday line is parsed", () => {
  const causes = (line) => analyse(line).unresolved.flatMap(({ cause }) => (cause ? `${line} → ${cause}` : []));
  expect(EVERYDAY.flatMap(causes)).toEqual([]);
});

test.each([
  ["npm test", true],
  ["$env:CI = 1; npm test 2>&1 | Select-Object -Last 20", true],
  ["npm test && echo done", true],
  ["npm test; echo done; exit $LASTEXITCODE", true],
  ["npm test; if ($LASTEXITCODE -ne 0) { throw 'failed' }; echo done", true],
  ["npm test; if (-not $?) { exit 1 }; echo done", true],
  ["cmd /c npm test", true],
  ["npm test; echo done", false],
  ["npm test || echo failed", false],
  ["npm test | Select-Object -First 5", false],
  ["npm test | findstr passed", false],
  ["npm test; git status; exit $LASTEXITCODE", false],
  ["& { npm test }", false],
  ["npm test &", false],
  ["cmd /c 'npm test & echo done'", false],
])("whether the success of %s proves the tests: %s", (command, expected) => {
  expect(analyse(command).proven.some(({ names }) => names[0] === "npm")).toBe(expected);
});

test.each([
  ["codex", { hook_event_name: "PreToolUse", tool_name: "Bash" }, true],
  ["gemini", { hook_event_name: "BeforeTool", tool_name: "run_shell_command" }, true],
  ["cursor", { hook_event_name: "preToolUse", tool_name: "Shell" }, true],
  ["claude", { hook_event_name: "PreToolUse", tool_name: "Bash" }, undefined],
])("on Windows alone, %s's shell tool may be PowerShell", (host, fields, expected) => {
  const flagIn = (cwd) =>
    eventOf(hostNamed(host), { ...fields, cwd, tool_input: { command: "ls" } }, { cwd }).action.powershell;
  expect([flagIn("C:/work"), flagIn("/work")]).toEqual([expected, undefined]);
});
