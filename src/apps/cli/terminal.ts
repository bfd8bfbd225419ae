import { fstatSync, writeSync } from "node:fs";
import type { AuditProgress } from "../../features/audit/audit.ts";
import { UseCases } from "../../project/use-cases.ts";
import type { Common } from "./command.ts";
import { whenReady } from "./stdio.ts";

export function canPrompt({ json, yes }: Common): boolean {
  return !json && !yes && process.stdin.isTTY === true && process.stdout.isTTY === true;
}

/** Death by signal would skip the exit listeners that end a tool's processes and remove a sample. */
export function exitOnSignals(): void {
  for (const [signal, status] of Object.entries({ SIGHUP: 129, SIGINT: 130, SIGTERM: 143 }))
    process.once(signal, () => process.exit(status));
}

/** `node:tty` takes milliseconds to load, so it isn't loaded for a pipe. */
export function isTerminal(descriptor: number): boolean {
  return fstatSync(descriptor).isCharacterDevice() && process.getBuiltinModule("node:tty").isatty(descriptor);
}

const REDRAW_MS = 200;

/** The progress line that is on the terminal now. */
let current: { started: number; drawn: number; count: string; text: string; timer: NodeJS.Timeout } | undefined;

function draw(): void {
  if (!current) return;
  current.drawn = Date.now();
  const line = `${current.count}${Math.floor((current.drawn - current.started) / 1000)} s: ${current.text}`;
  // Wrapping is turned off, so that a long line stays one line at any width.
  whenReady(() => writeSync(2, `\r\x1b[K\x1b[?7l${line}\x1b[?7h\r`));
}

/** The line is drawn at once, because work that never yields gives the timer no turn. */
function begin(): void {
  current = { started: Date.now(), drawn: 0, count: "", text: "working", timer: setInterval(draw, REDRAW_MS).unref() };
  process.once("exit", erase);
  draw();
}

function erase(): void {
  if (!current) return;
  clearInterval(current.timer);
  current = undefined;
  process.off("exit", erase);
  whenReady(() => writeSync(2, "\r\x1b[K"));
}

function tell({ done, total, running }: AuditProgress): void {
  if (!current) return;
  current.count = total > 0 ? `[${done}/${total}] ` : "";
  current.text = running.join(", ").replace(/\p{Cc}/gu, " ");
  if (Date.now() - current.drawn >= REDRAW_MS) draw();
}

/**
 * Shows a progress line while the work runs, if standard error is a terminal. The work mustn't print.
 * Nested calls share one line.
 */
export function withProgress<Result>(work: (tell?: (progress: AuditProgress) => void) => Result): Result {
  if (current) return work(tell);
  const isTyping = process.argv.includes("-") && isTerminal(0);
  if (!isTerminal(2) || process.env.TERM === "dumb" || isTyping) return work();
  begin();
  let result: Result | undefined;
  try {
    result = work(tell);
    return result instanceof Promise ? (result.finally(erase) as Result) : result;
  } finally {
    if (!(result instanceof Promise)) erase();
  }
}

/** Hides the progress line while a part of the work prints or prompts. */
export function withoutProgress<Result>(work: () => Promise<Result>): Promise<Result> {
  if (!current) return work();
  erase();
  return work().finally(begin);
}

/** Wraps the engine so that every call shows progress, and no command can forget to. */
export function showingProgress<Target extends object>(target: Target): Target {
  return new Proxy(target, {
    get(_, name) {
      const member: unknown = Reflect.get(target, name);
      if (typeof member === "function") return (...args: unknown[]) => withProgress(() => member.apply(target, args));
      return member instanceof UseCases ? showingProgress(member) : member;
    },
  });
}
