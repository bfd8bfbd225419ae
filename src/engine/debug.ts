import { excerpt } from "../core/redact.ts";

export type Details = Record<string, string | number | boolean | undefined>;

export function isDebug(level: string | undefined): boolean {
  return level?.trim().toLowerCase() === "debug";
}

/** One line, with secrets redacted. */
export function debugLine(message: string, details: Details): string {
  const values = Object.entries(details)
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => ` ${name}=${typeof value === "string" ? JSON.stringify(excerpt(value)) : value}`);
  return `${new Date().toISOString()} debug [${process.pid}] ${message}${values.join("")}\n`;
}

/** With `LOG_LEVEL=debug`, writes to standard error. `message` is our own text: all else belongs in `details`. */
export function debug(message: string, details: Details = {}): void {
  if (isDebug(process.env.LOG_LEVEL)) process.stderr.write(debugLine(message, details));
}
