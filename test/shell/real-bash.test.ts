import { spawnSync } from "node:child_process";
import { chmodSync, lstatSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { expect, test } from "vitest";
import { isFileEffect } from "../../src/core/effect.ts";
import { IMAGINED_ROOT, ImaginedFacts } from "../../src/facts/imagined-facts.ts";
import { analyseCommand } from "../../src/shell/analyse.ts";
import { holds } from "../formats/support.ts";
import { scratch } from "../support/scratch.ts";
import { LINES, quoted, scriptsOf } from "./support/bash-lines.ts";

const WORK = `${IMAGINED_ROOT}/work`;
const FILES = { "a.txt": "a\n", "b.txt": "ab\n", ".hidden": "", list: "a\nb\n", "sub/c.txt": "a\n" };
/** How a value that can't be known is shown: as it was typed. */
const UNKNOWN = /[$`…]|\{\}/;

/** Runs lines in a scratch folder, and tells what the analysis of each got wrong. */
function bench() {
  const standIn = (name, status) => `#!/bin/sh\nIFS='|'\nprintf '%s\\0' "${name}|$*" >> "$LOG"\nexit ${status}\n`;
  const project = scratch({ git: false, files: { "bin/pass": standIn("pass", 0), "bin/fail": standIn("fail", 1) } });
  for (const name of ["pass", "fail"]) chmodSync(project.path(`bin/${name}`), 0o755);
  const cwd = project.path("work");
  const env = { PATH: `${project.path("bin")}:${process.env.PATH}`, HOME: project.home, LOG: project.path("log") };
  const files = Object.fromEntries(Object.entries(FILES).map(([name, text]) => [`work/${name}`, text]));
  const facts = new ImaginedFacts({ files });
  const contentOf = (name) => {
    const stats = lstatSync(`${cwd}/${name}`, { throwIfNoEntry: false });
    return stats?.isFile() ? readFileSync(`${cwd}/${name}`, "utf8") : stats?.isSymbolicLink() ? "link" : undefined;
  };

  const run = (line) => {
    rmSync(cwd, { recursive: true, force: true });
    project.write({ log: "", ...files });
    // This is how a host runs a line, and why a `set -e` at its top level has no effect.
    const { status } = spawnSync("bash", ["-c", `eval ${quoted(line)} && :`], { cwd, env, input: "", timeout: 20_000 });
    const log = project.read("log").replaceAll(cwd, WORK).replaceAll(project.home, facts.home);
    const names = new Set([...Object.keys(FILES), ...readdirSync(cwd, { recursive: true })]);
    const changed = [...names].filter((name) => contentOf(name) !== FILES[name]);
    return { status, ran: log.split("\0").filter(Boolean), changed: changed.map((name) => `${WORK}/${name}`) };
  };

  return (template) => {
    let count = 0;
    const line = template.replaceAll("%%", () => String(++count));
    const { status, ran, changed } = run(line);
    const { effects, unresolved, proven } = analyseCommand(line, WORK, facts);
    const spelled = (effect) => [effect.names[0], ...effect.args].join("|");
    const standIns = (runs) => runs.filter(({ names }) => /^(pass|fail)$/.test(names?.[0]));
    const fits = (predicted, real) =>
      UNKNOWN.test(predicted)
        ? `${real}|`.startsWith(predicted.slice(0, predicted.search(UNKNOWN)))
        : predicted === real;
    const happened = (effect) => ran.some((real) => fits(spelled(effect), real));
    const writes = effects.filter((effect) => isFileEffect(effect) && effect.kind !== "read" && !effect.incidental);
    const isCovered = (real) =>
      writes.some(({ path, tree }) => fits(path, real) || (tree && real.startsWith(`${path}/`)));
    const vouched = [
      ...(status === 0 ? proven : []),
      ...standIns(effects)
        .filter(happened)
        .flatMap(({ after }) => after),
    ];
    const faults = [
      ...unresolved.filter(({ kind }) => kind === "syntax" || kind === "limit").map(({ cause }) => cause),
      ...ran
        .filter((real) => unresolved.length === 0 && !standIns(effects).some((effect) => fits(spelled(effect), real)))
        .map((real) => `ran ${real}, not ${standIns(effects).map(spelled).join(" or ")}`),
      ...changed.filter((path) => unresolved.length === 0 && !isCovered(path)).map((path) => `changed ${path}`),
      ...standIns(vouched)
        .filter((effect) => effect.names[0] === "fail" || !happened(effect))
        .map((effect) => `${spelled(effect)} didn't succeed`),
    ];
    return faults.map((fault) => `${line}  →  ${fault}`);
  };
}

test("what bash does with each kind of line was predicted, or marked unresolved", () => {
  expect(LINES.flatMap(bench())).toEqual([]);
});

test("so it is when they are put together, and what is proven really succeeded", () => {
  const faultsOf = bench();
  // What a glob finds depends on which branches ran before it, and the stages of a pipeline mustn't share a script.
  const apart = LINES.filter((line) => !/\*|\?\.|\]\.txt/.test(line)).map((line, at) =>
    line.replaceAll(".sh", `${at}.sh`),
  );
  holds([scriptsOf(apart)], (line) => expect(faultsOf(line)).toEqual([]), 150);
});
