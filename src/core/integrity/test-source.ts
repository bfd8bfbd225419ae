// Finds tests line by line, by the conventions of the common frameworks. A parser for each language would be too slow
// to load, and would fail on the half-written files that an agent leaves between two edits.

/** A test, a group of tests, or the part of a file that comes before the first of them. */
export interface TestCase {
  /** Empty for the start of the file. */
  name: string;
  isGroup: boolean;
  /** How many marks in it skip it, or expect it to fail. */
  skips: number;
  /** It is marked so that no other test runs. */
  isFocused: boolean;
  assertions: number;
}

const anyOf = (flags: string, ...regexes: RegExp[]) => new RegExp(regexes.map(({ source }) => source).join("|"), flags);

/** A longer line is data or generated code. */
const MOST_LINE = 500;

/** In each of these, the first group that matched is the name. */
const TEST = anyOf(
  "",
  /^(?:await )?(?:Deno\.|t\.)?[xf]?(?:it|test|specify|scenario|testWidgets)(?:\.(?!step|use|describe|extend|before|after|set)\w+(?:\(.*?\))?){0,3}[ (]\s*(?:"(.+?)"|'(.+?)'|`(.+?)`)/,
  /^(?:async )?def (test\w*)/,
  /^func (?:\(\w+ \*?\w+\) )?((?:Test|Fuzz|test)\w*)\(/,
  /^(?:\w+\.Run|It|[XFP]It)\("(.+?)"/,
  /^(?:public )?(?:function|void) (test\w+)/,
  /^(?:TEST(?:_[FP])?\(\w+,\s*(?:DISABLED_)?(\w+)|(?:TEST_CASE\(|@test )"(.+?)")/,
);
const GROUP = anyOf(
  "",
  /^(?:test\.|RSpec\.)?[xf]?(?:describe|context|suite)(?:\.\w+(?:\(.*?\))?){0,3}[ (]\s*(?:"(.+?)"|'(.+?)'|`(.+?)`|([A-Z][\w:]*))/,
  /^(?:(?:public|final|open|internal) )*class (\w+)/,
  /^mod (\w+) \{/,
);
/** A formatter puts a long name on the next line. */
const OPENS_CALL = /^[xf]?(it|test|describe)(\.\w+)*\($/;
const ANNOTATION = /^(@(?!test ")\w|#\[|\[[A-Z]\w*[\](,])/;
const MARKS_TEST = /@(Parameterized|Repeated)?Test\b|#\[([\w:]+::)?(rs)?[tT]est\b|\[(Fact|Theory|Test(Method|Case)?)\b/;
const FUNCTION_NAME = /(?:fn|fun|func|function|void|Task)\s+(?:`(.+?)`|(\w+))/;

const SKIP = anyOf(
  "g",
  /\b(?:it|test|describe|context|suite)(?:\.\w+)?\.(?:skip|skipIf|runIf|todo|fixme|fails?|failing|ignore)\b/,
  /^(?:x(?:it|test|describe|context|specify)|[XP]It)\b|\b(?:this|t|ctx|context)\.(?:skip|todo)\(|[{,]\s*(?:skip|todo):\s*(?!false)\S/,
  /\bmark\.(?:skip|xfail)|\bpytest\.(?:skip|xfail|importorskip)\(|^@(?:unittest\.)?(?:skip|expectedFailure)|\b[sS]kipTest\b|^__test__ = False/,
  /\.Skip(?:f|Now)?\(|^\/\/go:build .*\b(?:ignore|skip|never)\b|#\[(?:cfg_attr\(.*)?ignore\b|#\[cfg\((?:any\(\)|FALSE|false)\)\]/,
  /@(?:Disabled|Ignore)|\benabled\s*=\s*false\)|\[(?:Ignore|Explicit)\b|\(Skip\s*=|\bAssert\.(?:Ignore|Inconclusive)\(|\bassumeTrue\(false/,
  /^(?:skip|pending)(?:$| ["']|\()|\bmarkTest(?:Skipped|Incomplete)\(|->skip\(|\bXCTSkip|\bGTEST_SKIP\b|, ?DISABLED_|@(?:module)?tag :skip|, :skip\b/,
);
const FOCUS = /^(?:(?:it|test|describe|context|suite)(?:\.\w+)?\.only\b|(?:f(?:it|describe|context)|FIt)[ (])/;
/** Go's `t.Fatalf("failed to …")` guards a test's set-up, and asserts nothing about the code. */
const ASSERTION = anyOf(
  "g",
  /(?<![\w"'`])(?:\w*_)?(?:[aA]ssert|expect(?=[ (.A-Z{]|$)(?<!\.expect(?=\("))|Expect\b|refute|verify(?=\(|No|\w*\(t,)|XCTAssert|ASSERT_|EXPECT_|REQUIRE\b|CHECK\b)\w*(?:\.\w+)*(?:[(!<{]| (?![=:]))/,
  /\brequire\.[A-Z]\w*\(|\b[tb]\.(?:Error|Fatal|Fail)\w*\((?!"failed to )|\bt\.(?:is|not|true|false|ok|throws\w*|\w*[eE]qual)\(/,
  /\.[sS]hould\b|\bshould[A-Z]\w*|\bpytest\.(?:raises|warns|fail)\(|\bis_expected\b|\.must_\w+|#expect\(/,
);
/** An assertion about a constant can't fail. */
const ALWAYS_TRUE = /\b(?:expect|assert[\w.]*!?)[ (](?:t, )?(?:true|1)(?:\)|;?$|, (?:true|1)\)| == 1\b)|\bor True$/i;
const COMMENT = /^(\/\/(?!go:build)|#(?![[!]|expect)|--)/;
/** At the top of a test, this leaves the rest of it out. */
const RETURN = /^(if \(?true\)?:? )?return( nil| None)?;?( *(\/\/|#).*)?$/i;
const RETURN_AFTER_BRACE = /\{\s*return;/;

/** The lines that run: without comments, blank lines and indentation. */
function codeLines(text: string): string[] {
  const lines: string[] = [];
  let closer: string | undefined;
  for (const whole of text.split("\n")) {
    const line = whole.trim().slice(0, MOST_LINE);
    if (closer) {
      if (whole.includes(closer)) closer = undefined;
    } else if (line.startsWith("/*")) closer = whole.includes("*/") ? undefined : "*/";
    else if (line.split('"""').length === 2) {
      closer = '"""';
      lines.push(line);
    } else if (line !== "" && !COMMENT.test(line)) lines.push(line.replace(/\/\*.*?\*\/| \/\/ .*| {2}# .*/g, ""));
  }
  return lines;
}

const nameIn = (regex: RegExp, line: string) => regex.exec(line)?.slice(1).find(Boolean);
const count = (regex: RegExp, line: string) => line.match(regex)?.length ?? 0;

export function testsIn(text: string): TestCase[] {
  const begin = (name: string, isGroup: boolean): TestCase => ({
    name,
    isGroup,
    skips: 0,
    isFocused: false,
    assertions: 0,
  });
  let current = begin("", true);
  const tests = [current];
  // Annotations belong to the declaration that follows them.
  let pending = { skips: 0, marksTest: false };
  let declaredAt = -2;
  const lines = codeLines(text);
  for (const [at, line] of lines.entries()) {
    const declaration = OPENS_CALL.test(line) ? line + lines[at + 1] : line;
    const isAnnotation = ANNOTATION.test(line);
    pending.marksTest ||= isAnnotation && MARKS_TEST.test(line);
    const test = nameIn(TEST, declaration) ?? (pending.marksTest ? nameIn(FUNCTION_NAME, line) : undefined);
    const name = test ?? nameIn(GROUP, declaration);
    if (name !== undefined) {
      current = { ...begin(name, test === undefined), skips: pending.skips, isFocused: FOCUS.test(line) };
      tests.push(current);
      pending = { skips: 0, marksTest: false };
      declaredAt = at;
    } else if (isAnnotation) {
      pending.skips += count(SKIP, line);
      continue;
    }
    const returnsAtOnce =
      at === declaredAt ? RETURN_AFTER_BRACE.test(line) : at === declaredAt + 1 && RETURN.test(line);
    current.skips += count(SKIP, line) + Number(returnsAtOnce && !current.isGroup);
    if (!ALWAYS_TRUE.test(line)) current.assertions += count(ASSERTION, name ? line.replace(name, "") : line);
  }
  current.skips += pending.skips;
  return tests;
}
