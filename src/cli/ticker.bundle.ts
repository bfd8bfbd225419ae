// A thread that draws the line of progress, so that it moves while the command's own thread is busy.

import { writeSync } from "node:fs";
import { parentPort } from "node:worker_threads";
import { LINE, type Tick } from "./ticker-protocol.ts";

const QUIET_MS = 600;
let current: Tick | undefined;

function draw({ line, started, count, text }: Tick): void {
  const elapsed = Date.now() - started;
  if (elapsed < QUIET_MS) return;
  const was = Atomics.load(line, 0);
  if (was === LINE.ended || Atomics.compareExchange(line, 0, was, LINE.drawing) !== was) return;
  try {
    // With wrapping off, a long line stays one line at any width.
    writeSync(2, `\r\x1b[K\x1b[?7l${count}${Math.floor(elapsed / 1000)} s: ${text}\x1b[?7h`);
  } finally {
    Atomics.store(line, 0, LINE.shown);
    Atomics.notify(line, 0);
  }
}

parentPort?.on("message", (tick: Tick) => {
  current = tick;
});
setInterval(() => current && draw(current), 200);
