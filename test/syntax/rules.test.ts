import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { coveredBy } from "../../src/core/syntax/find.ts";
import { ruleTable } from "../shell/support/tables.ts";

const writes = (write, ...texts) => texts.map((text) => ({ write, text }));
const inFunction = { kind: "import_statement", inside: { kind: "function_definition", stopBy: "end" } };

describe("no imports inside functions", () => {
  const files = { "a.py": "def f():\n    pass\n" };
  ruleTable(
    { when: { write: "*.py", code: inFunction } },
    {
      stop: [
        ...writes("b.py", "def f():\n    import os\n", "\ufeffdef f():\r\n    if x:\r\n        import os\r\n"),
        ...writes("b.py", "def f():\n    import os\n\ndef broken(:\n"),
        { run: "echo '    import os' >> a.py", given: { files } },
      ],
      pass: [
        ...writes("b.py", "import os\n", "def f():\n    'import os'\n"),
        { run: "echo 'import os' >> a.py", given: { files } },
      ],
    },
  );
});

describe("no unwrap outside tests", () => {
  const tests = "// é😀\n#[cfg(test)]\nmod tests { fn t() { g().unwrap(); } }\n";
  ruleTable(
    {
      when: { write: "*.rs", code: "$X.unwrap()" },
      unless: { code: { kind: "mod_item", follows: { pattern: "#[cfg(test)]" } } },
    },
    {
      stop: writes("a.rs", "fn f() { g().unwrap(); }", `${tests}fn f() { g().unwrap(); }`),
      pass: writes("a.rs", tests, "// g().unwrap()\nfn f() {}"),
    },
  );
});

describe("fetch unless it is imported", () => {
  const imported = 'import fetch from "./http";\nfetch(a);\n';
  ruleTable(
    {
      when: { code: "fetch($$$)" },
      unless: { code: { kind: "program", has: { kind: "import_statement", regex: "\\bfetch\\b" } } },
    },
    {
      stop: [...writes("a.ts", "fetch(a)"), { run: "echo 'fetch(a);' > a.ts", given: { files: { "a.ts": imported } } }],
      pass: [...writes("a.ts", imported), ...writes("a.rb", "fetch(a)")],
    },
  );
});

describe("unless.code excuses the matches of a regex that it covers", () => {
  ruleTable(
    { when: { text: "TODO" }, unless: { code: { kind: "comment" } } },
    { stop: writes("a.ts", 'f("TODO"); // TODO'), pass: writes("a.ts", "f(); // TODO") },
  );
});

describe("plain patterns in Go and Java", () => {
  const go = (body) => `package a\nfunc f() {\n${body}\n}\n`;
  ruleTable(
    {
      when: {
        code: [
          "os.Exit($A)",
          "os.Setenv($$$)",
          { pattern: "fmt.Println($$$)", not: { regex: "usage" } },
          "$E.printStackTrace()",
        ],
      },
    },
    {
      stop: [
        ...writes("a.go", go("os.Exit(1)"), go('err := os.Setenv("a", "b")'), go("fmt.Println(x)")),
        ...writes("A.java", "class A { void f() { e.printStackTrace(); } }"),
      ],
      pass: writes("a.go", go("// os.Exit(1)"), go("fmt.Println(usage)"), go('t.Setenv("os", "b")')),
    },
  );
});

describe("constraints narrow a variable", () => {
  ruleTable(
    { when: { code: { pattern: "log($M)", constraints: { M: { kind: "string" } } } } },
    { stop: writes("a.js", 'log("a")'), pass: writes("a.js", "log(a)") },
  );
});

describe("contains", () => {
  const files = { "gen/api.ts": "\ufeff// Code generated\r\n", "src/b.ts": "f(); // Code generated\n" };
  ruleTable(
    { when: { contains: "^// Code generated$" } },
    {
      given: { files },
      stop: ["sed -i s/a/b/ gen/api.ts", "echo > gen/api.ts", "rm -r gen", "cp src/b.ts gen/api.ts"],
      pass: ["echo x >> src/b.ts", "rm -r src", "cat gen/api.ts", "echo '// Code generated' > gen/new.ts"],
    },
  );
});

test("a match is covered exactly when one node holds all of it", () => {
  const span = fc.record({ index: fc.nat(30), text: fc.string({ maxLength: 12 }) });
  const end = ({ index, text }) => index + text.length;
  fc.assert(
    fc.property(fc.array(span), span, (nodes, match) => {
      expect(coveredBy(nodes)(match)).toBe(nodes.some((node) => node.index <= match.index && end(node) >= end(match)));
    }),
    { seed: 22 },
  );
});
