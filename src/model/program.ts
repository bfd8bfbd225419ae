import { spawn, spawnSync } from "node:child_process";
import type { Variables } from "../core/variables.ts";

export interface Launch {
  cwd: string;
  env: Variables;
  input?: string;
  /** In milliseconds. */
  limit: number;
  /** How many of the last characters printed are kept. */
  mostOutput?: number;
}

export interface ProgramResult {
  /** Undefined if it didn't end by itself. */
  status?: number;
  timedOut: boolean;
  /** Each is the end of what was printed: on one stream, or on both. */
  stdout: string;
  stderr: string;
  output: string;
}

const MOST_OUTPUT = 64_000;
/** A process that left the group can hold the output open for ever. */
const DRAIN_MS = 500;
const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
/** Windows has no process groups, and gives a detached program a console window of its own. */
const IS_WINDOWS = process.platform === "win32";
const groups = new Set<number>();

function endGroup(group: number): void {
  try {
    if (IS_WINDOWS) spawnSync("taskkill", ["/f", "/t", "/pid", String(group)], { windowsHide: true });
    else process.kill(-group, "SIGKILL");
  } catch {
    // They have all ended already.
  }
}

function endGroups(): void {
  for (const group of groups) endGroup(group);
}

/** A group of its own doesn't get the terminal's Ctrl-C, nor the signal with which a host cancels its hook. */
function passOn(signal: NodeJS.Signals): void {
  endGroups();
  watchOurEnd("off");
  if (process.listenerCount(signal) === 0) process.kill(process.pid, signal);
}

function watchOurEnd(change: "on" | "off"): void {
  process[change]("exit", endGroups);
  for (const signal of SIGNALS) process[change](signal, passOn);
}

/** Runs a program. When it ends, or its time does, so does all that it started. */
export function runProgram(
  program: string,
  args: string[],
  { cwd, env, input, limit, mostOutput = MOST_OUTPUT }: Launch,
): Promise<ProgramResult> {
  // Given a pipe, even an empty one, a tool such as ripgrep reads that instead of the project's files.
  const stdin = input === undefined ? "ignore" : "pipe";
  const child = spawn(program, args, {
    cwd,
    env,
    detached: !IS_WINDOWS,
    windowsHide: true,
    stdio: [stdin, "pipe", "pipe"],
  });
  const { pid } = child;
  const ending: ProgramResult = { timedOut: false, stdout: "", stderr: "", output: "" };
  const keep = (stream: "stdout" | "stderr", text: string) => {
    for (const key of [stream, "output"] as const) ending[key] = (ending[key] + text).slice(-mostOutput);
  };
  for (const stream of ["stdout", "stderr"] as const)
    child[stream]?.setEncoding("utf8").on("data", (text: string) => keep(stream, text));
  child.stdin?.on("error", () => {}).end(input);
  if (pid === undefined)
    return new Promise((resolve) =>
      child.on("error", ({ message }) => resolve({ ...ending, stderr: message, output: message })),
    );

  if (groups.size === 0) watchOurEnd("on");
  groups.add(pid);
  let timer = setTimeout(() => {
    ending.timedOut = true;
    endGroup(pid);
  }, limit);
  return new Promise((resolve) => {
    child.on("exit", () => {
      // On Windows, the id may already be another program's.
      if (!IS_WINDOWS) endGroup(pid);
      groups.delete(pid);
      if (groups.size === 0) watchOurEnd("off");
      clearTimeout(timer);
      timer = setTimeout(() => {
        for (const stream of [child.stdout, child.stderr]) stream?.destroy();
      }, DRAIN_MS);
    });
    child.on("close", (status) => {
      clearTimeout(timer);
      resolve({ ...ending, status: status ?? undefined });
    });
  });
}
