import { fstatSync, writeSync } from "node:fs";
import { join } from "node:path";
import type { Worker } from "node:worker_threads";
import { Area } from "../engine/area.ts";
import type { Progress } from "../engine/audit/audit.ts";
import type { Common } from "./command.ts";
import { whenReady } from "./stdio.ts";
import { LINE, type Tick } from "./ticker-protocol.ts";

export function canPrompt({ json, yes }: Common): boolean {
  return !json && !yes && process.stdin.isTTY === true && process.stdout.isTTY === true;
}

/** Death by signal would skip the exit listeners that end a tool's processes and remove a sample. */
export function exitOnSignals(): void {
  for (const [signal, status] of Object.entries({ SIGHUP: 129, SIGINT: 130, SIGTERM: 143 }))
    process.once(signal, () => process.exit(status));
}

/** `node:tty` takes milliseconds to load, which a pipe is spared. */
export function isTerminal(descriptor: number): boolean {
  return fstatSync(descriptor).isCharacterDevice() && process.getBuiltinModule("node:tty").isatty(descriptor);
}

/** A command that has lived this long can spare the 15 ms that a thread costs. */
const THREAD_AFTER_MS = 150;

let ticker: Worker | undefined;
let current: Tick | undefined;

function startTicker(): Worker {
  const { Worker } = process.getBuiltinModule("node:worker_threads");
  const thread = new Worker(join(__dirname, "ticker.cjs"), { stdout: true, stderr: true, execArgv: [] });
  // The work goes on without its line.
  thread.on("error", () => {}).unref();
  process.once("exit", erase);
  return thread;
}

function begin(isQuick = false): void {
  current = { line: new Int32Array(new SharedArrayBuffer(4)), started: Date.now(), count: "", text: "working" };
  const show = () => {
    if (!current) return;
    ticker ??= startTicker();
    ticker.postMessage(current);
  };
  const wait = isQuick ? THREAD_AFTER_MS - process.uptime() * 1000 : 0;
  if (wait > 0) setTimeout(show, wait).unref();
  else show();
}

function erase(): void {
  if (!current) return;
  const { line } = current;
  current = undefined;
  let was: number;
  do {
    Atomics.wait(line, 0, LINE.drawing);
    was = Atomics.load(line, 0);
  } while (was === LINE.drawing || Atomics.compareExchange(line, 0, was, LINE.ended) !== was);
  if (was === LINE.shown) whenReady(() => writeSync(2, "\r\x1b[K"));
}

function tell({ done, total, running }: Progress): void {
  const text = running.join(", ").replace(/\p{Cc}/gu, " ");
  if (current) ticker?.postMessage({ ...current, count: total > 0 ? `[${done}/${total}] ` : "", text });
}

/**
 * Once the work has taken a while, keeps one line of a terminal up to date, even if the work never yields. It shows
 * nothing anywhere else. The work mustn't print. Inside other such work, it shares that one's line.
 * Work that `isQuick` as a rule gets its line only if it yields.
 */
export function withProgress<Result>(work: (tell?: (progress: Progress) => void) => Result, isQuick = false): Result {
  if (current) return work(tell);
  const isTyping = process.argv.includes("-") && isTerminal(0);
  if (!isTerminal(2) || process.env.TERM === "dumb" || isTyping) return work();
  begin(isQuick);
  let result: Result | undefined;
  try {
    result = work(tell);
    return result instanceof Promise ? (result.finally(erase) as Result) : result;
  } finally {
    if (!(result instanceof Promise)) erase();
  }
}

/** A part of such work that has the terminal to itself. */
export function withoutProgress<Result>(work: () => Promise<Result>): Promise<Result> {
  if (!current) return work();
  erase();
  return work().finally(begin);
}

/** The engine, or one of its areas, with every call made under `withProgress`. So no command can be left out. */
export function showingProgress<Target extends object>(target: Target, isQuick = false): Target {
  return new Proxy(target, {
    get(_, name) {
      const member: unknown = Reflect.get(target, name);
      if (typeof member === "function")
        return (...args: unknown[]) => withProgress(() => member.apply(target, args), isQuick);
      return member instanceof Area ? showingProgress(member, isQuick) : member;
    },
  });
}
