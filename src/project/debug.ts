import { appendFileSync, mkdirSync, renameSync, statSync } from "node:fs";
import { join } from "node:path";
import { conceal } from "../core/secrets/conceal.ts";
import { excerpt } from "../core/secrets/redact.ts";

export type Details = Record<string, string | number | boolean | undefined>;

const MOST_BYTES = 5_000_000;

export function isDebug(level: string | undefined): boolean {
  return level?.trim().toLowerCase() === "debug";
}

/** How many want the log: this process, and each caller whom the daemon is serving. */
let readers = isDebug(process.env.LOG_LEVEL) ? 1 : 0;
let write = (line: string): unknown => process.stderr.write(line);

/** Turns the log on, until the returned function is called. */
export function startDebugging(): () => void {
  readers++;
  return () => void readers--;
}

/** For the hook and the daemon: some hosts take a hook's standard error for its reply, and a daemon has none. */
export function debugToFile(stateFolder: string): void {
  write = (line) => {
    const file = join(stateFolder, "debug.log");
    try {
      mkdirSync(stateFolder, { recursive: true, mode: 0o700 });
      appendFileSync(file, line, { mode: 0o600 });
      if (statSync(file).size > MOST_BYTES) renameSync(file, `${file}.old`);
    } catch {
      // A log that can't be written changes no verdict.
    }
  };
}

/** With `LOG_LEVEL=debug`, logs one line. `message` is our own text: all else belongs in `details`, which is redacted. */
export function debug(message: string, details: Details = {}): void {
  if (readers === 0) return;
  const values = Object.entries(details)
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => ` ${name}=${typeof value === "string" ? JSON.stringify(conceal(excerpt(value))) : value}`);
  write(`${new Date().toISOString()} debug [${process.pid}] ${message}${values.join("")}\n`);
}
