import { Script } from "node:vm";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { InputError } from "../../src/core/errors.ts";
import { matchesGlobs } from "../../src/core/match/glob.ts";
import { parsePattern } from "../../src/core/match/run-pattern.ts";
import { wildcard } from "../../src/core/match/wildcard.ts";
import { changesIn } from "../../src/core/patch.ts";
import { redact } from "../../src/core/secrets/redact.ts";
import { parseDuration } from "../../src/core/verdict/prompt-commands.ts";
import { parseDiff } from "../../src/facts/git/diff-format.ts";
import { parseHookify } from "../../src/features/drafting/import/hookify.ts";
import { parseLearnings } from "../../src/features/learning/learnings-format.ts";
import { parseObservation } from "../../src/features/learning/observation-format.ts";
import { parseWorker } from "../../src/features/memory/workers/format.ts";
import { parseHarness } from "../../src/rules/harness/read.ts";
import { stepsOf } from "../../src/shell/code/code.ts";
import { quoted } from "../../src/shell/quote.ts";
import { justRecipes } from "../../src/shell/tasks/justfile.ts";
import { makeTargets } from "../../src/shell/tasks/makefile.ts";
import { holds, jumbleOf } from "../formats/support.ts";
import { analyse } from "./support/tables.ts";

const NAME = "a".repeat(30);
const FILES = { a: "a\nb\n", [NAME]: "" };
const shell = (build) => (text) => analyse(build(text), FILES);
const argument = (program, after = "") => shell((text) => `${program} ${quoted(text)} ${after}`);
const CODE = [..."()[]{},;=+/.`#$", '"""', "open(", "system(", "Path(", ".write(", ".replace(", "unlink ", "/*", "f"];
const GLOB = [..."*?[]!^-{},|()/.", "**", "*a", "[:alpha:]"];
const PATTERN = [...GLOB, "@(", "!(", "*(", "+("];

/** Each parser, and the pieces of its language. */
const PARSERS = {
  ...Object.fromEntries(
    ["python", "node", "ruby", "perl", "php"].map((name) => [
      name,
      [(text) => stepsOf(`open;${text}`, name, "/h"), ...CODE],
    ]),
  ),
  awk: [argument("awk"), "print ", "getline", "system(", ...">|{};)"],
  sed: [argument("sed -i", "a"), ..."s/|,;!{}()[]*&$1dgiwa+~"],
  PowerShell: [
    shell((text) => `pwsh -c ${quoted(text)}`),
    ..."ri ,sc ,gci -r,iex ,-Path ,$env:,$a,$_,if(1),for(;;),function f,try,class a,switch,@',<#,::,..,-replace,+=".split(
      ",",
    ),
    ..."`$@(){}[]=;&|,%?.'>",
  ],
  cmd: [shell((text) => `cmd /c ${quoted(text)}`), "del ", "/s ", "if ", "for %a in ", "do ", "set a=", ..."%^&|()<>"],
  "an expression of find": [
    shell((text) => `find . ${text}`),
    ..."! \\( \\) -o -a , -name -path -regex -prune -maxdepth -exec {} \\; -delete *"
      .split(" ")
      .map((word) => ` ${word} `),
  ],
  "a format of printf": [shell((text) => `printf ${quoted(text)} a 1 > b`), ..."%-09.*()sdbqTxc"],
  "the input of xargs": [shell((text) => `echo ${quoted(text)} | xargs -L 2 rm`)],
  "the input of read": [shell((text) => `IFS=', ' read a b <<< ${quoted(text)}`), ","],
  "a value of IFS": [shell((text) => `IFS=${quoted(text)}; v='a-b]c'; rm $v$w; read a b < a`), ..."]^-[0,"],
  arithmetic: [shell((text) => `a=1; rm $((${text}))`), ..."()[]+-*/%<>=!&|?:,$#019", "**", "a[", "0x"],
  "a parameter expansion": [shell((text) => `a=(b ${NAME}); rm \${a${text}}`), ...PATTERN, ..."#%:=+@1", "[1]", "${a"],
  "a shell's glob": [shell((text) => `rm ${text}`), ...PATTERN],
  redirections: [shell((text) => `exec ${text}; echo a >&3`), ..."<>&|-013", "{a}", "/dev/fd/3", ">(sh)", "; echo a "],
  "control flow": [
    shell((text) => `f() { for a in 1 2; do ${text}\ndone; }; f`),
    ..."break;,continue 2;,return;,cd b;,shift;,read a;,a=$a.;,x && ,x || ,while x; do ,done;,alias x=f;,declare -n a=a;,unset a;,popd +1;,trap f ERR;".split(
      ",",
    ),
  ],
  "a diff for patch": [
    shell((text) => `patch -p1 <<< ${quoted(text)}`),
    "diff --git ",
    "--- a/a",
    "+++ b/a",
    "@@",
    "+",
    "-",
  ],
  "a diff to audit": [parseDiff, "diff --git ", "--- a/a", "+++ b/a", "@@ -1,2 +1 @@", "rename to ", "+", "-", "\\303"],
  "a patch": [changesIn, "*** Add File: ", "*** Update File: ", "*** Move to: ", "*** End Patch", "@@", "+", "-"],
  "a wildcard": [(text) => wildcard(text)(NAME), ...GLOB],
  "a rule's glob": [(text) => matchesGlobs([`a${text}`], `/p/${NAME}`, { root: "/p", home: "/h" }), ...PATTERN],
  "a run pattern": [parsePattern, ..."|=-*?[]{},/!"],
  "a text to redact": [redact, "token", "password", "://", "Bearer ", "-----BEGIN ", "mysql ", "-p", ..."=:@-_1A"],
  "a duration": [parseDuration, ..."019.-mhd"],
  "a Makefile": [makeTargets, ...":=@#(", "a:", "$(", "ifeq "],
  "a justfile": [justRecipes, ...":=@#([", "a:"],
  "a hookify rule": [(text) => parseHookify(`---\nname:${text}\n---`), "event:", "pattern:", "- field:"],
  "a .learnings file": [
    (text) => parseLearnings(text, "file", String),
    "## [ERR-20250101-1]",
    "**R**: ",
    "### ",
    "```",
  ],
  "an observation": [(text) => parseObservation(text, "file", "id"), "---\n", "# ", "## ", "- ", ": ", "**"],
  "a worker's file": [(text) => parseWorker(text, "file"), "---\n", "# ", "## ", "- ", ": ", "["],
  "a HARNESS.md": [
    (text) => parseHarness(text, "file"),
    "## Constraints\n",
    "### ",
    "- **Rule**: ",
    "<!--",
    "-->",
    "`",
  ],
};

/** Only V8 can interrupt a regex. The time is far more than any of these needs, so it tells only a hang. */
const CALL = new Script("read(text)");
function finishes(read, text) {
  try {
    CALL.runInNewContext({ read, text }, { timeout: 5_000 });
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
  }
}

describe.each(Object.entries(PARSERS))("%s", (_, [read, ...pieces]) => {
  const few = fc.array(fc.constantFrom(...pieces, " ", "\n", "a", '"', "\\"), { minLength: 1, maxLength: 3 });

  test("is read or refused, whatever the text", () => {
    holds([jumbleOf(...pieces)], (text) => expect(() => finishes(read, text)).not.toThrow(), 60);
  });

  test("doesn't hang on a piece that is repeated", () => {
    holds(
      [few, few, few, fc.constantFrom(30, 2_000)],
      (start, middle, end, times) => finishes(read, start.join("") + middle.join("").repeat(times) + end.join("")),
      15,
    );
  });
});

test.each([
  ["many stars", `rm ${"*a".repeat(25)}*b`],
  ["many groups", `rm ${"*(a)".repeat(25)}b`],
  ["a glob too long for a regex", `rm ${"?^".repeat(25_000)}`],
  ["a sed pattern too long for a regex", `sed -i 's/${"[a]x".repeat(50_000)}/b/' a`],
])("%s neither hang nor throw", (_, line) => {
  expect(() => finishes(shell(String), line)).not.toThrow();
});

test("a wildcard with many stars matches what a plain regex does", () => {
  const texts = (...letters) => fc.string({ unit: fc.constantFrom(...letters), maxLength: 14, size: "max" });
  holds([texts(..."ab1***?", "[ab]"), texts(..."ab1")], (glob, text) =>
    expect(wildcard(glob)(text)).toBe(new RegExp(`^${glob.replace(/\*+/g, ".*").replaceAll("?", ".")}$`).test(text)),
  );
});
