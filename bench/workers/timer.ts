import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import type { Argv } from "../setup/sandbox.ts";

export interface TimerJob {
  subjects: Record<string, Argv>;
  /** One round each. They are files so that only one is in memory at a time. `FILE.NAME` is one subject's own. */
  inputFiles: string[];
  /** For the subjects that run in another project. */
  places?: Record<string, { cwd: string; env: Record<string, string> }>;
  /** Gives the subjects their turns in the same order each round. */
  inOrder?: boolean;
}

/** Each subject's time in every round, in milliseconds. */
type TimerResult = Record<string, number[]>;

const job: TimerJob = JSON.parse(readFileSync(process.argv[2] ?? "", "utf8"));
const subjects = Object.entries(job.subjects).map(([name, argv]) => ({ name, argv, times: [] as number[] }));

for (const file of job.inputFiles) {
  for (const { name, argv, times } of subjects) {
    const input = readFileSync(existsSync(`${file}.${name}`) ? `${file}.${name}` : file);
    const [program, ...args] = argv;
    const start = performance.now();
    const { status, signal, stdout, stderr } = spawnSync(program, args, {
      ...job.places?.[name],
      input,
      maxBuffer: 2 ** 26,
    });
    times.push(performance.now() - start);
    if (status !== 0) {
      console.error(`${name} ended with ${status ?? signal}\n${`${stdout}${stderr}`.slice(-2000)}`);
      process.exit(1);
    }
  }
  // So that no subject always follows the same one.
  if (!job.inOrder) subjects.reverse();
}

const result: TimerResult = Object.fromEntries(subjects.map(({ name, times }) => [name, times]));
console.log(JSON.stringify(result));
