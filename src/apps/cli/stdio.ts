import { writeSync } from "node:fs";

/** `process.stdin` and `process.stdout` take milliseconds to set up. A host's socket may be non-blocking, hence the retry. */
export function whenReady(transfer: () => number): number {
  for (;;) {
    try {
      return transfer();
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EAGAIN") throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}

export function writeBytes(text: string): void {
  const bytes = Buffer.from(text);
  for (let sent = 0; sent < bytes.length; ) sent += whenReady(() => writeSync(1, bytes, sent));
}

/** A command's output. A reader that has seen enough, such as `head`, is no error. */
export function writeOut(text: string): void {
  // Windows' console takes text, not UTF-8.
  if (process.platform === "win32") return void process.stdout.write(text);
  try {
    writeBytes(text);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EPIPE") throw error;
  }
}

/** The same for output that goes through `process.stdout`. */
export function exitWhenUnread(): void {
  process.stdout.on("error", () => process.exit());
}
