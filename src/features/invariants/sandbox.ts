import { type ChildProcess, fork } from "node:child_process";
import type { Socket } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { InputError } from "../../core/errors.ts";
import type { AuditProgress } from "../audit/audit.ts";
import type { JobReply, JobRequest, Jobs } from "./job.ts";

const MANIFEST = "constraint-engine/package.json";
const BASE_MEGABYTES = 512;
/** Memory for each byte of the history. */
const GROWTH = { verify: 40, mutate: 100 };
const MOST_TRIES = 25;
const IDLE_MS = 300_000;

/** A process that runs the project's code. A thread wouldn't do: one huge allocation in it ends its whole process. */
class Sandbox {
  readonly megabytes: number;
  private readonly child: ChildProcess;
  /** The process names each step before it takes it. */
  private steps = "";
  private settle?: (ending: JobReply | Error | { fatal: string }) => void;
  private onProgress?: (progress: AuditProgress) => void;
  private timer?: NodeJS.Timeout;

  constructor(megabytes: number) {
    this.megabytes = megabytes;
    this.child = fork(join(dirname(require.resolve(MANIFEST)), "dist/invariant-sandbox.cjs"), {
      cwd: tmpdir(),
      env: { TZ: process.env.TZ },
      execArgv: [`--max-old-space-size=${megabytes}`, "--disallow-code-generation-from-strings"],
      stdio: ["ignore", "pipe", "ignore", "ipc"],
    });
    this.child.stdout?.on("data", (chunk) => {
      this.steps = (this.steps + chunk).slice(-200);
    });
    this.child.on("message", (reply: JobReply | AuditProgress) =>
      "running" in reply ? this.onProgress?.(reply) : this.settle?.(reply),
    );
    this.child.on("error", (error) => this.settle?.(error));
    this.child.on("close", () => this.settle?.({ fatal: this.steps.split("\n").at(-2) ?? "" }));
  }

  get isAlive(): boolean {
    return this.child.connected;
  }

  ask(
    request: JobRequest,
    milliseconds?: number,
    onProgress?: (progress: AuditProgress) => void,
  ): Promise<JobReply | Error | { fatal: string }> {
    this.onProgress = onProgress;
    this.hold("ref", milliseconds);
    return new Promise((settle) => {
      this.settle = settle;
      this.child.send(request);
    });
  }

  /** Waits for the next job, without keeping this process from ending. It ends when this one does. */
  rest(): void {
    this.hold("unref", IDLE_MS);
  }

  end(): void {
    clearTimeout(this.timer);
    this.child.kill("SIGKILL");
  }

  private hold(how: "ref" | "unref", milliseconds?: number): void {
    for (const handle of [this.child, this.child.channel, this.child.stdout as Socket | null]) handle?.[how]();
    clearTimeout(this.timer);
    if (milliseconds === undefined) return;
    this.timer = setTimeout(() => {
      this.settle?.(new Error("the invariants took too long"));
      if (idle === this) idle = undefined;
      this.end();
    }, milliseconds).unref();
  }
}

/** Starting a process takes far longer than most checks do, so one is kept. Each job has a new global scope in it. */
let idle: Sandbox | undefined;

function take(megabytes: number): Sandbox {
  const ready = idle;
  if (!ready?.isAlive || ready.megabytes !== megabytes) return new Sandbox(megabytes);
  idle = undefined;
  return ready;
}

function release(sandbox: Sandbox): void {
  if (idle?.isAlive || sandbox.megabytes > BASE_MEGABYTES) sandbox.end();
  else {
    idle = sandbox;
    sandbox.rest();
  }
}

/** `bytes` is the history's size. If a step uses up the memory, the job starts again and reports that step as failed. */
export async function inSandbox<Name extends keyof Jobs>(
  name: Name,
  job: Jobs[Name][0],
  bytes: number,
  milliseconds?: number,
  onProgress?: (progress: AuditProgress) => void,
): Promise<Jobs[Name][1]> {
  const megabytes = BASE_MEGABYTES * (1 + Math.floor((bytes * GROWTH[name]) / 2 ** 20 / BASE_MEGABYTES));
  const fatal: string[] = [];
  while (fatal.length < MOST_TRIES) {
    const sandbox = take(megabytes);
    const ending = await sandbox.ask(
      { name, job, fatal, megabytes, isWatched: onProgress !== undefined } as JobRequest,
      milliseconds,
      onProgress,
    );
    if (ending instanceof Error) throw ending;
    if (!("fatal" in ending)) {
      release(sandbox);
      if ("report" in ending) return ending.report as Jobs[Name][1];
      throw ending.isInput ? new InputError(ending.error) : new Error(ending.error);
    }
    sandbox.end();
    if (ending.fatal === "" || fatal.includes(ending.fatal)) break;
    fatal.push(ending.fatal);
  }
  throw new InputError(
    `${job.history.name}: checking it against ${job.constraints.name} takes more than ${megabytes} MB of memory.`,
  );
}
