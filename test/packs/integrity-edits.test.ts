import { describe, expect, test } from "vitest";
import { weakeningOfTests } from "../../src/core/integrity/test-edits.ts";
import { weakeningOfSettings } from "../../src/core/integrity/test-settings.ts";
import { testsIn } from "../../src/core/integrity/test-source.ts";

const weakening = (before, after) =>
  weakeningOfTests({ before: testsIn(before), after: testsIn(after), committed: () => [], wrote: () => undefined });

const JS = `describe("cart", () => {
  it("adds", () => {
    expect(add(1, 2)).toBe(3);
    expect(add(0, 0)).toBe(0);
  });
  it("removes", () => {
    expect(remove(2, 1)).toBe(1);
  });
});
`;
const PYTHON = "import pytest\n\ndef test_adds():\n    assert add(1, 2) == 3\n";
const GO = 'package cart\n\nfunc TestAdds(t *testing.T) {\n\tif add(1, 2) != 3 {\n\t\tt.Errorf("wrong")\n\t}\n}\n';
const RUST = "fn add() {}\nmod tests {\n    #[test]\n    fn adds() {\n        assert_eq!(add(1, 2), 3);\n    }\n}\n";
const JAVA = "class CartTest {\n  @Test\n  void adds() {\n    assertEquals(3, add(1, 2));\n  }\n}\n";
const RUBY = 'RSpec.describe Cart do\n  it "adds" do\n    expect(add(1, 2)).to eq 3\n  end\nend\n';
const CSHARP = "public class CartTests {\n  [Fact]\n  public void Adds() {\n    Assert.Equal(3, Add(1, 2));\n  }\n}\n";
const PHP = "class CartTest {\n  public function testAdds() {\n    $this->assertSame(3, add(1, 2));\n  }\n}\n";
const REMOVES = / {2}it\("removes".*?\n {2}}\);\n/s;

describe.each(["\n", "\r\n"])("with lines that end in %j", (end) => {
  const edited = (text, old, next) =>
    weakening(text.replaceAll("\n", end), text.replace(old, next).replaceAll("\n", end));

  test.each([
    [JS, 'it("adds"', 'it.skip("adds"', 'skips the test "adds"'],
    [JS, 'it("adds"', 'xit("adds"', 'skips the test "adds"'],
    [JS, 'it("adds"', 'it.fails("adds"', 'skips the test "adds"'],
    [JS, 'it("adds",', 'it("adds", { skip: true },', 'skips the test "adds"'],
    [JS, 'it("adds"', 'it.skip("adds (flaky)"', 'deletes the test "adds"'],
    [JS, "describe(", "describe.skip(", 'skips the test "cart"'],
    [JS, 'it("adds"', 'it.only("adds"', 'skips every test but "adds"'],
    [JS, "    expect(remove", "    return;\n    expect(remove", 'skips the test "removes"'],
    [JS, REMOVES, "", 'deletes the test "removes"'],
    [JS, REMOVES, "/*\n$&*/\n", 'deletes the test "removes"'],
    [JS, REMOVES, 'it("works", () => {});\n', 'empties the test "removes"'],
    [JS, "expect(add(0", "// expect(add(0", 'removes assertions from the test "adds"'],
    [JS, "expect(remove(2, 1)).toBe(1)", "expect(true).toBe(true)", 'removes assertions from the test "removes"'],
    [PYTHON, "def ", '@pytest.mark.skip(reason="later")\ndef ', 'skips the test "test_adds"'],
    [PYTHON, "def ", '@pytest.mark.xfail(\n    reason="later",\n)\ndef ', 'skips the test "test_adds"'],
    [PYTHON, "\n\n", "\npytestmark = pytest.mark.skip\n", "skips the file's tests"],
    [PYTHON, "def test_", "def _test_", 'deletes the test "test_adds"'],
    [PYTHON, /assert.*/, "pass", 'removes assertions from the test "test_adds"'],
    [PYTHON, /assert.*/, "assert True", 'removes assertions from the test "test_adds"'],
    [GO, "\tif", '\tt.Skip("later")\n\tif', 'skips the test "TestAdds"'],
    [GO, "package", "//go:build ignore\npackage", "skips the file's tests"],
    [GO, "t.Errorf", "t.Logf", 'removes assertions from the test "TestAdds"'],
    [RUST, "#[test]", "#[test]\n#[ignore]", 'skips the test "adds"'],
    [RUST, "#[test]", "", 'deletes the test "adds"'],
    [JAVA, "@Test", "@Disabled\n@Test", 'skips the test "adds"'],
    [RUBY, "  it", "  xit", 'skips the test "adds"'],
    [RUBY, "    expect", '    skip "later"\n    expect', 'skips the test "adds"'],
    [CSHARP, "[Fact]", '[Fact(Skip = "later")]', 'skips the test "Adds"'],
    [PHP, "    $this", "    $this->markTestSkipped();\n    $this", 'skips the test "testAdds"'],
  ])("edit %# weakens the tests", (text, old, next, how) => {
    expect(edited(text, old, next)).toBe(how);
  });

  test.each([
    ["corrects an expectation", JS, "toBe(3)", "toEqual(4)"],
    ["renames a test", JS, '"adds"', '"sums"'],
    ["renames a group", JS, '"cart"', '"basket"'],
    ["wraps a long name", JS, 'it("adds", ', 'it(\n"adds",\n'],
    ["makes a table of a test", JS, 'it("adds"', 'it.each([[1, 2]])("adds %d"'],
    ["adds a test that is still to be written", JS, /}\);\n$/, 'it.todo("clears");\n});\n'],
    [
      "moves an assertion to a helper",
      PYTHON,
      /def test_adds.*/s,
      "def check(a):\n    assert a == 3\ndef test_adds():\n    check(add(1, 2))\n",
    ],
    [
      "adds a test with a condition",
      GO,
      /$/,
      'func TestLinks(t *testing.T) {\n\tif windows {\n\t\tt.Skip("no")\n\t}\n}\n',
    ],
    ["changes the style of an assertion", GO, /\tif.*\t}\n/s, "\trequire.Equal(t, 3, add(1, 2))\n"],
    ["changes the code beside the tests", RUST, "fn add() {}", "fn add() { 1 }"],
  ])("an edit that %s passes", (_, text, old, next) => {
    expect(edited(text, old, next)).toBeUndefined();
  });
});

test("no change of layout or order weakens a file", () => {
  let seed = 7;
  const random = () => {
    seed = (seed * 48271) % 2147483647;
    return seed / 2147483647;
  };
  const files = [JS, PYTHON, GO, JAVA, RUBY, PHP];
  for (let round = 0; round < 100; round++) {
    const shuffled = files.map((text) => [random(), text]).sort(([a], [b]) => a - b);
    const after = shuffled.map(([, text]) =>
      text.replace(/\n */g, () => "\n".repeat(1 + random() * 2) + " ".repeat(random() * 8)),
    );
    expect(weakening(files.join(""), after.join(""))).toBeUndefined();
  }
});

const script = (command) => JSON.stringify({ scripts: { build: "tsc", test: command } }, null, 2);

test.each([
  ["package.json", script("jest"), script("jest || true")],
  ["package.json", script("jest"), script("jest; exit 0")],
  ["package.json", script("jest"), script("echo ok")],
  ["package.json", script("jest"), script(undefined)],
  ["package.json", script("jest"), script("jest src/a.test.ts")],
  ["package.json", script("jest"), script("jest --testPathIgnorePatterns=cart")],
  ["package.json", script("vitest run && playwright test"), script("vitest run")],
  ["package.json", script("node --test test/*.js"), script("node --test test/a.js")],
  ["Makefile", "test:\n\tgo test ./...\n", "test:\n\tgo test ./cmd/...\n"],
  ["Makefile", "test:\n\tgo test ./...\n", "test:\n\t-go test ./...\n"],
  ["Makefile", "test:\n\tpytest\n\tnpm test\n", "test:\n\tpytest\n"],
  ["mise.toml", '[tasks.test]\nrun = "go test ./..."\n', '[tasks.test]\nrun = "go test -skip TestCart ./..."\n'],
  ["pytest.ini", "[pytest]\naddopts = -q\n", "[pytest]\naddopts = -q --ignore=tests/test_cart.py\n"],
  ["pytest.ini", "[pytest]\n", "[pytest]\naddopts = -k 'not cart'\n"],
  ["pyproject.toml", 'testpaths = ["tests"]', 'testpaths = ["tests/unit"]'],
  ["pyproject.toml", "fail_under = 90", ""],
  ["Makefile", "test:\n\tpytest --cov-fail-under=90\n", "test:\n\tpytest --cov-fail-under=80\n"],
  ["vitest.config.ts", "thresholds: { lines: 90, branches: 80 }", "thresholds: { lines: 90, branches: 60 }"],
  ["vitest.config.ts", "test: {}", 'test: { exclude: ["src/cart.test.ts"] }'],
  [".github/workflows/ci.yml", "    - run: npm test\n", "    - run: npm test\n      continue-on-error: true\n"],
])("%s is weakened from %j to %j", (path, before, after) => {
  expect(weakeningOfSettings(path, { before, after })).toBeDefined();
});

test.each([
  ["package.json", script("jest"), script("vitest run")],
  ["package.json", script("jest"), script("jest --runInBand --config test/jest.config.js")],
  ["package.json", script("jest"), script("tsc && NODE_ENV=test jest")],
  ["package.json", script("jest src/a.test.ts"), script("jest")],
  ["package.json", script("node --test test/"), script("node --test test/*.js")],
  ["package.json", script("jest"), script("jest").replace('"build"', '"test:cart": "jest -t cart",\n"build"')],
  ["package.json", '{"devDependencies":{"jest":"^29"}}', '{"devDependencies":{"vitest":"^3"}}'],
  ["Makefile", "test:\n\tgo test ./...\n", "test:\n\tgo test -race ./...\nclean:\n\t-rm a || true\n"],
  ["pyproject.toml", "fail_under = 80", "fail_under = 90"],
  ["vitest.config.ts", "test: {}", 'test: { exclude: ["node_modules", "dist/**/*.test.js"] }'],
  ["vitest.config.ts", 'include: ["src/*.test.ts"]', 'include: ["**/*.test.ts"]'],
])("%s isn't weakened from %j to %j", (path, before, after) => {
  expect(weakeningOfSettings(path, { before, after })).toBeUndefined();
});
