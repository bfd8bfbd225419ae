import { spawnSync } from "node:child_process";
import { chmodSync, readdirSync, rmSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { isFileEffect } from "../../src/core/effect.ts";
import { ImaginedFacts } from "../../src/facts/imagined-facts.ts";
import { analyseCommand } from "../../src/shell/analyse.ts";
import { scratch } from "../support/scratch.ts";

const quoted = (text) => `'${text.replaceAll("'", "'\\''")}'`;

/** The only programs are `pass` and `fail`, which note their name and arguments. `@` becomes a number of its own. */
const { script } = fc.letrec((tie) => {
  const of = (count, build) => fc.tuple(...Array(count).fill(tie("script"))).map((parts) => build(...parts));
  return {
    script: fc.oneof(
      { maxDepth: 4, depthSize: "medium" },
      fc.constantFrom(
        ...["pass @", "fail @", "pass @", "fail @", "pass @ > out@", "fail @ 2>> out@", "'pass' \"@\" {a,b}"],
        ...["{ word=@; fail $word; }", "exit 0", "exit 1", "return 1", "true", "false", "set -e", "set -o pipefail"],
      ),
      of(2, (a, b) => `${a}; ${b}`),
      of(3, (a, b, c) => `${a}; ${b}; ${c}`),
      of(2, (a, b) => `${a} && ${b}`),
      of(2, (a, b) => `${a} || ${b}`),
      of(2, (a, b) => `{ ${a}; } | { ${b}; }`),
      of(1, (a) => `{ ${a}; }`),
      of(1, (a) => `( ${a} )`),
      of(1, (a) => `{ ! { ${a}; }; }`),
      of(2, (a, b) => `if ${a}; then ${b}; fi`),
      of(3, (a, b, c) => `if ${a}; then ${b}; else ${c}; fi`),
      of(1, (a) => `for i in 1; do ${a}; done`),
      of(1, (a) => `case x in x) ${a};; esac`),
      // Named by its length, a function can't call itself.
      of(1, (a) => `step${a.length}() { ${a}; }; step${a.length}`),
      of(1, (a) => `: "$( ${a} )"`),
      of(1, (a) => `eval ${quoted(a)}`),
      of(1, (a) => `bash -c ${quoted(a)}`),
      of(1, (a) => `bash -ec ${quoted(a)}`),
    ),
  };
});

test("what bash really does was predicted, and what is proven really succeeded", () => {
  const standIn = (name, status) => `#!/bin/sh\necho "${name} $*" >> "$LOG"\nexit ${status}\n`;
  const project = scratch({
    git: false,
    files: { "bin/pass": standIn("pass", 0), "bin/fail": standIn("fail", 1), "work/keep": "" },
  });
  for (const name of ["pass", "fail"]) chmodSync(project.path(`bin/${name}`), 0o755);
  const cwd = project.path("work");
  const env = { PATH: `${project.path("bin")}:${process.env.PATH}`, HOME: project.home, LOG: project.path("log") };
  const spelled = (runs) =>
    runs.filter(({ names }) => /^(pass|fail)$/.test(names?.[0])).map((run) => [run.names[0], ...run.args].join(" "));

  const check = (template) => {
    let count = 0;
    const line = template.replaceAll("@", () => String(++count));
    project.write({ log: "" });
    // This is how a host runs a line, and why a `set -e` at its top level has no effect.
    const { status } = spawnSync("bash", ["-c", `eval ${quoted(line)} && :`], { cwd, env, stdio: "ignore" });
    const ran = project.read("log").split("\n").filter(Boolean);
    const passed = ran.filter((run) => run.startsWith("pass"));
    const written = readdirSync(cwd)
      .filter((name) => name !== "keep")
      .map((name) => `${cwd}/${name}`);
    for (const path of written) rmSync(path);

    const { effects, unresolved, proven } = analyseCommand(line, cwd, new ImaginedFacts({}));
    expect(unresolved).toEqual([]);
    expect(spelled(effects)).toEqual(expect.arrayContaining(ran));
    expect(effects.filter(isFileEffect).map(({ path }) => path)).toEqual(expect.arrayContaining(written));
    if (status === 0) expect(passed).toEqual(expect.arrayContaining(spelled(proven)));
    for (const run of effects.filter((effect) => ran.includes(spelled([effect])[0]))) {
      expect(passed).toEqual(expect.arrayContaining(spelled(run.after)));
    }
  };
  fc.assert(fc.property(script, check), { seed: 7, numRuns: 250 });
});
