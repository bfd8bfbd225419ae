import { expect, test } from "vitest";
import { scratch } from "../support/scratch.ts";

const rules = {
  code: { when: { code: ["console.log($$$)", "print($$$)", "$X as any"] }, unless: { text: "allow-output" } },
};

test.each([
  ["a.js", "console.log(1)", true],
  ["a.ts", "const n: number = 1;\nconsole\n  .log(n);", true],
  ["a.tsx", "const a = <b>{value as any}</b>;", true],
  ["a.py", "def f():\n    print('é', end='')\n", true],
  ["a.js", "// console.log(1)\nconst s = 'console.log(1)';", false],
  ["a.py", '# print(1)\n"""print(1)"""\npprint(1)', false],
  ["a.js", "'é☃'; console.log(1); // allow-output", false],
  ["a.js", "'é☃é☃é☃é☃é☃é☃é☃é☃é☃é☃';\nconsole.log(1);\n// allow-output, but not for the line above", true],
  ["a.md", "console.log(1)", false],
])("code in %s, %j, is stopped: %s", async (path, content, stopped) => {
  expect(await scratch({ rules, git: false }).violated({ kind: "write", path, content })).toEqual(
    stopped ? ["code"] : [],
  );
});

test("only added code counts, by any tool", async () => {
  const project = scratch({ rules, files: { "a.js": "console.log(1);\n/* a\nb */\nrun();\n" } });
  const edit = (old, next) => project.check({ kind: "edit", path: "a.js", replacements: [{ old, new: next }] });

  expect((await edit("log(1)", "log(2)")).verdict).toBe("pass");
  expect((await edit("b */", "console.log(3) */")).verdict).toBe("pass");
  expect((await edit("run()", "console.log(4)")).violations[0].evidence.observed).toBe(
    "edits a.js, adding `console.log(4);`",
  );
  expect(await project.violated("echo 'print(1)' >> b.py")).toEqual(["code"]);
});

test("examples of a code rule use the real parser", async () => {
  const examples = { stop: [{ write: "a.py", text: "print(1)" }], pass: [{ write: "a.py", text: "# print(1)" }] };
  const { results } = await scratch({ git: false, rules: { code: { ...rules.code, examples } } }).engine.test();

  expect(results.map(({ passed }) => passed)).toEqual([true, true]);
});
