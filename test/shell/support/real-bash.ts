import { spawnSync } from "node:child_process";
import { chmodSync, lstatSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { isFileEffect } from "../../../src/core/effect.ts";
import { EXAMPLE_ROOT, ExampleFacts } from "../../../src/facts/example/facts.ts";
import { analyseCommand } from "../../../src/shell/analyse.ts";
import { quoted } from "../../../src/shell/quote.ts";
import { scratch } from "../../support/scratch.ts";

const WORK = `${EXAMPLE_ROOT}/work`;
const FILES = { "a.txt": "a\n", "b.txt": "ab\n", ".hidden": "", list: "a\nb\n", "sub/c.txt": "a\n" };
const WORK_FILES = Object.fromEntries(Object.entries(FILES).map(([name, text]) => [`work/${name}`, text]));
const factsFor = (shell) => Object.assign(new ExampleFacts({ files: WORK_FILES }), { shell });

/** How a value that can't be known is shown: as it was typed. */
const UNKNOWN = /[$`…%]|XXX|\{\}|\*\*/;

/** Runs lines in a scratch folder, and tells which stand-ins ran and which files changed. */
function realShell(shell, facts) {
  const standIn = (name, status) => `#!/bin/sh\nIFS='|'\nprintf '%s\\0' "${name}|$*" >> "$LOG"\nexit ${status}\n`;
  const project = scratch({ git: false, files: { "bin/pass": standIn("pass", 0), "bin/fail": standIn("fail", 1) } });
  for (const name of ["pass", "fail"]) chmodSync(project.path(`bin/${name}`), 0o755);
  const cwd = project.path("work");
  const env = { PATH: `${project.path("bin")}:${process.env.PATH}`, HOME: project.home, LOG: project.path("log") };
  if (shell === "pwsh")
    Object.assign(env, { POWERSHELL_TELEMETRY_OPTOUT: "1", POWERSHELL_UPDATECHECK: "Off", TMPDIR: project.home });
  const contentOf = (name) => {
    const stats = lstatSync(`${cwd}/${name}`, { throwIfNoEntry: false });
    return stats?.isFile() ? readFileSync(`${cwd}/${name}`, "utf8") : stats?.isSymbolicLink() ? "link" : undefined;
  };
  const namesIn = (folder) =>
    readdirSync(`${cwd}/${folder}`, { withFileTypes: true }).flatMap((entry) =>
      entry.isDirectory() ? namesIn(`${folder}${entry.name}/`) : folder + entry.name,
    );

  return (line) => {
    rmSync(cwd, { recursive: true, force: true });
    project.write({ log: "", ...WORK_FILES });
    // This is how a host runs a line, and why a `set -e` at its top level has no effect.
    const command =
      shell === "pwsh" ? ["-NoProfile", "-NonInteractive", "-c", line] : ["-c", `eval ${quoted(line)} && :`];
    const args = ["-s", "KILL", "20", shell, ...command];
    const { status } = spawnSync("timeout", args, { cwd, env, input: "" });
    const log = project.read("log").replaceAll(cwd, WORK).replaceAll(project.home, facts.home);
    const changed = [...new Set([...Object.keys(FILES), ...namesIn("")])].filter(
      (name) => contentOf(name) !== FILES[name],
    );
    return { status, ran: log.split("\0").filter(Boolean), changed: changed.map((name) => `${WORK}/${name}`) };
  };
}

const spelled = (effect) => [effect.names[0], ...effect.args].join("|");
const standIns = (runs) => runs.filter(({ names }) => /^(pass|fail)$/.test(names?.[0]));

/** An unknown part stands for anything from there on. */
const fits = (predicted, real) =>
  predicted === real ||
  (UNKNOWN.test(predicted) && `${real}|`.startsWith(predicted.slice(0, predicted.search(UNKNOWN))));

/**
 * Compares a line's analysis with what the shell does. `faults` were neither predicted nor marked unresolved, or were wrongly
 * proven. `open` is what wasn't predicted to the letter.
 */
export function comparison(shell = "bash") {
  const facts = factsFor(shell);
  const run = realShell(shell, facts);
  return (template) => {
    let count = 0;
    const line = template.replaceAll("%%", () => String(++count)).replaceAll("‰", "%%");
    const { status, ran, changed } = run(line);
    const { effects, unresolved, proven } = analyseCommand(line, WORK, facts, shell === "pwsh");
    const runs = standIns(effects).map(spelled);
    const writes = effects.filter((effect) => isFileEffect(effect) && effect.kind !== "read" && !effect.incidental);
    const missed = (same) => [
      ...ran
        .filter((real) => !runs.some((each) => same(each, real)))
        .map(
          (real) => `ran ${real}, not ${runs.filter((each) => each.split("|")[1] === real.split("|")[1]).join(" or ")}`,
        ),
      ...changed
        .filter((real) => !writes.some(({ path, tree }) => same(path, real) || (tree && real.startsWith(`${path}/`))))
        .map((path) => `changed ${path}`),
    ];
    // A run is told by its name and number, as its arguments may be unresolved.
    const happened = ({ names, args }) =>
      ran.some((real) => fits(`${names[0]}|${args[0] ?? ""}`, real.split("|", 2).join("|")));
    const vouched = [
      ...(status === 0 ? proven : []),
      ...standIns(effects)
        .filter(happened)
        .flatMap(({ after }) => after),
    ];
    const has = (...kinds) => unresolved.some(({ kind }) => kinds.includes(kind));
    const isSeen = (fault) =>
      runs.some((each) => `${each}|`.startsWith(`${fault.slice(4).split(/[|,]/, 2).join("|")}|`));
    // An unresolved path excuses no run, and an unresolved value excuses only a run's arguments.
    const isExcused = (fault) =>
      has("program") || (fault.startsWith("ran") ? has("value") && isSeen(fault) : unresolved.length > 0);
    const faults = [
      ...unresolved.filter(({ kind }) => kind === "syntax" || kind === "limit").map(({ cause }) => cause),
      ...missed(fits).filter((fault) => !isExcused(fault)),
      ...standIns(vouched)
        .filter((effect) => effect.names[0] === "fail" || !happened(effect))
        .map((effect) => `${spelled(effect)} didn't succeed`),
    ];
    const shown = (list) => list.map((each) => `${line}  →  ${each}`);
    return {
      faults: shown(faults),
      open: shown(missed((predicted, real) => predicted === real)),
      count: ran.length + changed.length,
    };
  };
}
