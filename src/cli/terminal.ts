import type { Progress } from "../engine/audit/audit.ts";
import type { Common } from "./command.ts";

export function canPrompt({ json, yes }: Common): boolean {
  return !json && !yes && process.stdin.isTTY === true && process.stdout.isTTY === true;
}

/** Death by signal would skip the exit listeners that end a tool's processes and remove a sample. */
export function exitOnSignals(): void {
  for (const [signal, status] of Object.entries({ SIGHUP: 129, SIGINT: 130, SIGTERM: 143 }))
    process.once(signal, () => process.exit(status));
}

/** Keeps one line of a terminal up to date while the work runs, and shows nothing anywhere else. */
export async function withProgress<Result>(
  work: (tell?: (progress: Progress) => void) => Promise<Result>,
): Promise<Result> {
  const { isatty } = await import("node:tty");
  if (!isatty(2)) return work();
  const started = Date.now();
  let last: Progress | undefined;
  const show = (text: string) => process.stderr.write(`\r\x1b[K${text.slice(0, (process.stderr.columns || 80) - 1)}`);
  const timer = setInterval(() => {
    const seconds = Math.floor((Date.now() - started) / 1000);
    if (last) show(`[${last.done}/${last.total}] ${seconds} s: ${last.running.join(", ")}`);
  }, 200);
  try {
    return await work((progress) => {
      last = progress;
    });
  } finally {
    clearInterval(timer);
    show("");
  }
}
