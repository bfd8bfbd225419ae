import { InvalidArgumentError } from "commander";
import { InputError } from "../../../../core/errors.ts";
import type { HistoryTime, VerifyOptions } from "../../../../features/invariants/index.ts";
import { type Common, define, positive, print, type Register } from "../../command.ts";
import { withProgress } from "../../terminal.ts";

/** A day and a time may be typed as a history has them, or as a report shows them. */
function timeOf(typed: string): HistoryTime {
  const [, day, time] = /^day (\d+),? (\S+)$/i.exec(typed.trim()) ?? [];
  try {
    return time ? { day: Number(day), time } : typed.trim().startsWith("{") ? JSON.parse(typed) : typed;
  } catch {
    throw new InvalidArgumentError('Use a form such as 540, 09:00 or "day 2 09:00".');
  }
}

export const verify: Register = (parent, { engine }) => {
  define(
    parent,
    "verify <history>",
    "anyone",
    "check that invariants hold over a history (JSON or JSON Lines; - reads standard input)",
    [
      "verify run.jsonl --constraints invariants.ts --trust",
      "verify run.json --constraints constraints.workspec.js --time 09:30 --json",
    ],
  )
    .requiredOption("--constraints <file>", "the invariants, in JavaScript or TypeScript")
    .option("--time <time>", 'the selected time: 540, 09:00, "day 2 09:00" or a date (default: the end)', timeOf)
    .option("--trust", "run the file without `constraints trust`, as CI does")
    .option("--timeout <seconds>", "for each check (default: 10, and 3 more for each MB of history)", positive)
    .action(async (history: string, options: Common & VerifyOptions) => {
      const report = await withProgress((onProgress) =>
        engine.invariants.verify(history, { ...options, brief: !options.json, onProgress }),
      );
      const { time, violations, problems, logs } = report;
      const late = problems.find(({ type }) => type === "runtime.execution.unresolved_time");
      const { verifyLines } = await import("./text.ts");
      for (const line of logs) console.error(line);
      if (options.json || !late) print(options, { time, violations, problems }, () => verifyLines(report));
      if (late) throw new InputError(`${late.instance}: ${late.detail}.`);
      process.exitCode = report.passed ? 0 : 1;
    });
};
