import { setTimeout } from "node:timers/promises";
import { attempt, constraints, run, type Sandbox } from "./sandbox.ts";

export interface Daemon {
  pid: number;
  file: string;
}

export function runningDaemon(sandbox: Sandbox): Daemon | undefined {
  const { stdout } = attempt(sandbox, constraints("daemon", "status", "--json"));
  const status: Daemon & { running: boolean } = JSON.parse(stdout);
  return status.running ? status : undefined;
}

/** Fails if the daemon doesn't last through `work`, whose figures would then describe something else. */
export async function withDaemon<T>(sandbox: Sandbox, work: (daemon: Daemon) => T | Promise<T>): Promise<T> {
  const daemon = await startDaemon(sandbox);
  const result = await work(daemon);
  if (runningDaemon(sandbox)?.pid !== daemon.pid) throw new Error("The daemon exited while it was being measured.");
  return result;
}

async function startDaemon(sandbox: Sandbox): Promise<Daemon> {
  run(sandbox, constraints("daemon", "start"));
  for (let tries = 0; tries < 30; tries++) {
    const daemon = runningDaemon(sandbox);
    if (daemon) return daemon;
    await setTimeout(100);
  }
  throw new Error("The daemon didn't start.");
}

export function residentMb(sandbox: Sandbox, pid: number): number {
  return Number(run(sandbox, ["ps", "-o", "rss=", "-p", String(pid)])) / 1024;
}
