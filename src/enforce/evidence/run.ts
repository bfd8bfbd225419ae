import { once } from "node:events";
import { constants } from "node:os";
import spawn from "cross-spawn";
import { InputError } from "../../core/errors.ts";
import { warningsOf } from "../../core/evidence/expected-runs.ts";
import type { RunRecord } from "../../core/evidence/history.ts";
import { ASSIGNMENT } from "../../core/match/run-pattern.ts";
import type { Variables } from "../../core/variables.ts";
import { listed } from "../../core/verdict/violation.ts";
import type { Project } from "../../project/project.ts";
import { quoted } from "../../shell/quote.ts";
import { namesZsh } from "../../shell/zsh/settings.ts";
import { callContext } from "../call-context.ts";
import { evaluate } from "../evaluate.ts";
import { begin, conclude } from "./evidence.ts";

export interface RunResult {
  exit_code: number;
  /** One entry for each required command that this run matched. */
  evidence: { command: string; outcome: RunRecord["outcome"] }[];
  /** The reasons why a run won't count as evidence. */
  notes: string[];
}

/** Wraps the time in which the command itself runs. */
export type AroundCommand = (run: () => Promise<number>) => Promise<number>;

const asTyped = (word: string) => (/^[\w@%+:,./-]+$/.test(word) ? word : quoted(word));

async function execute([program = "", ...args]: string[], cwd: string, env: Variables, stdout: 1 | 2): Promise<number> {
  // On Windows, Node's own `spawn` can't start a script such as `npm.cmd`.
  const child = spawn(program, args, { cwd, env, stdio: [0, stdout, 2] });
  const [code, signal] = await once(child, "exit").catch((error) => {
    throw new InputError(
      `"${program}" can't be run: ${error.code === "ENOENT" ? "there is no such program" : error.message}.`,
    );
  });
  return code ?? 128 + constants.signals[signal as NodeJS.Signals];
}

/** Runs a command and records it as evidence. A single word with spaces in it is a line for the shell. */
export async function runRecorded(
  project: Project,
  open: () => Promise<Project>,
  typed: string[],
  stdout: 1 | 2,
  around: AroundCommand = (run) => run(),
): Promise<RunResult> {
  const argv = typed.length > 1 && ASSIGNMENT.test(typed[0] ?? "") ? ["env", ...typed] : typed;
  const { cwd } = project.environment;
  const line = argv.length === 1 && /\s/.test(argv[0] ?? "") ? argv[0] : undefined;
  const words = line === undefined ? argv : ["bash", "-c", line];
  // The line runs in bash, so it mustn't be read as the person's zsh.
  const command = line === undefined || namesZsh(project.environment.shell) ? words.map(asTyped).join(" ") : line;
  const inputs = callContext(project);
  const { expectedRuns } = await evaluate({ kind: "shell", command }, { cwd }, inputs);
  const started = expectedRuns && {
    time: project.runtime.now(),
    data: await begin(project, inputs.history, { ...expectedRuns, did: [] }),
  };
  const exit_code = await around(() => execute(words, cwd, project.runtime.variables, stdout));
  const records = started ? await conclude(await open(), started, { outcome: exit_code === 0 ? "ok" : "failed" }) : [];
  const disturbed = records.find((record) => record.outcome === "passed" && record.disturbed?.length)?.disturbed;
  const notes = [
    ...(expectedRuns?.claims.length
      ? warningsOf(expectedRuns)
      : ["No rule requires this command, so nothing was recorded."]),
    ...(disturbed ? [`${listed(disturbed)} changed while it ran. Run it again for it to count.`] : []),
  ];
  return {
    exit_code,
    evidence: records
      .filter(({ outcome }) => outcome !== "unknown")
      .map(({ command, outcome }) => ({ command, outcome })),
    notes,
  };
}
