import fc from "fast-check";
import { quoted } from "../../../src/shell/quote.ts";

/** Lines that only decide whether others run. */
const STATUSES = [
  "pass %%",
  "fail %%",
  "exit 0",
  "exit 1",
  "return 1",
  "true",
  "false",
  "set -e",
  "set -o pipefail",
  "break",
  "continue",
];

/** Lines that set and use what the parts of a script share: a variable, the parameters and the directory. */
const STATE = [
  "s=a",
  "s=b",
  "s=$s.c",
  "pass %% $s",
  "touch out%%$s",
  "cd sub",
  "cd none",
  "set -- a b",
  "shift",
  "pass %% $1",
];

/** The stages of a pipeline run at the same time, so each line gets scripts of its own. */
const apart = (lines) => lines.map((line, at) => line.replaceAll(".sh", `${at}.sh`));

/** These lines, put together in every way that the shell has. */
export const scriptsOf = (lines, shell = "bash") =>
  fc.letrec((tie) => {
    const of = (count, build) => fc.tuple(...Array(count).fill(tie("script"))).map((parts) => build(...parts));
    return {
      script: fc.oneof(
        { maxDepth: 4, depthSize: "medium" },
        fc.oneof(
          fc.constantFrom("pass %%", "fail %%", ...STATUSES),
          fc.constantFrom(...STATE),
          fc.constantFrom(...apart(lines)),
          fc.constantFrom(...apart(lines)),
        ),
        of(2, (a, b) => `${a}; ${b}`),
        of(3, (a, b, c) => `${a}; ${b}\n${c}`),
        of(2, (a, b) => `${a} && ${b}`),
        of(2, (a, b) => `${a} || ${b}`),
        of(2, (a, b) => `{ ${a}; } | { ${b}; }`),
        of(1, (a) => `{ ${a}; }`),
        of(1, (a) => `( ${a} )`),
        of(1, (a) => `{ ! { ${a}; }; }`),
        of(2, (a, b) => `if ${a}; then ${b}; fi`),
        of(3, (a, b, c) => `if ${a}; then ${b}; else ${c}; fi`),
        of(1, (a) => `for i in 1; do ${a}; done`),
        of(1, (a) => `for j in 1 2; do ${a}; done`),
        of(1, (a) => `while read -r -u 9 k; do ${a}; done 9<<< $'1\\n2'`),
        of(2, (a, b) => `case x in x) ${a};& y) ${b};; esac`),
        of(1, (a) => `n${a.length}=; while [ -z "$n${a.length}" ]; do n${a.length}=1; ${a}; done`),
        of(1, (a) => `while :; do ( ${a} ); break; done`),
        of(1, (a) => `case x in x) ${a};; esac`),
        // Named by its length, a function can't call itself.
        of(1, (a) => `step${a.length}() { ${a}; }; step${a.length}`),
        of(1, (a) => `: "$( ${a} )"`),
        of(1, (a) => `eval ${quoted(a)}`),
        of(1, (a) => `${shell} -c ${quoted(a)}`),
        of(1, (a) => `${shell} -ec ${quoted(a)}`),
        of(1, (a) => `echo ${quoted(a)} | ${shell}`),
        of(1, (a) => `env v=z timeout 9 ${shell} -c ${quoted(a)}`),
        of(1, (a) => `echo a | xargs ${shell} -c ${quoted(a)}`),
        of(1, (a) => `find . -maxdepth 0 -exec ${shell} -c ${quoted(a)} \\;`),
      ),
    };
  }).script;
