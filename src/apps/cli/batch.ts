import { once } from "node:events";
import type { Engine } from "../../api/engine.ts";
import type { CheckOptions } from "../../enforce/check.ts";
import { MOST_PAYLOAD } from "../../hosts/payload.ts";
import { count, warn } from "./command.ts";
import { isTerminal, withoutProgress, withProgress } from "./terminal.ts";

/** The whole lines that have arrived so far, so a caller can wait for each verdict before sending more. */
async function* arrivals(): AsyncGenerator<string[]> {
  let rest = "";
  for await (const chunk of process.stdin.setEncoding("utf8") as AsyncIterable<string>) {
    const lines = chunk.split("\n");
    // Past the limit a line is refused whatever it holds, so the rest of it isn't kept.
    lines[0] = rest.length > MOST_PAYLOAD ? rest : rest + lines[0];
    rest = lines.pop() ?? "";
    yield lines;
  }
  yield [rest];
}

export function checkBatch(engine: Engine, options: CheckOptions): Promise<void> {
  // On a terminal, the verdicts themselves show how far it has got.
  if (isTerminal(0) || isTerminal(1)) return checkArrivals(engine, options);
  return withProgress((tell) =>
    checkArrivals(engine, options, (lines) =>
      tell?.({ done: 0, total: 0, running: [`${count(lines, "line")} checked`] }),
    ),
  );
}

async function checkArrivals(
  engine: Engine,
  options: CheckOptions,
  onChecked?: (lines: number) => void,
): Promise<void> {
  const told = new Set<string>();
  let read = 0;
  for await (const arrived of arrivals()) {
    const lines = arrived.map((text) => ({ text, number: ++read })).filter(({ text }) => text.trim() !== "");
    const { results, problems } = await engine.checkBatch(
      lines.map(({ text }) => text),
      options,
    );
    onChecked?.(read);
    const untold = problems.filter((problem) => !told.has(problem) && told.add(problem));
    const errors = results.flatMap(({ error }, index) =>
      error === undefined ? [] : `error: standard input, line ${lines[index]?.number}: ${error}`,
    );
    if (errors.length > 0) process.exitCode = 2;
    if (untold.length + errors.length > 0)
      await withoutProgress(async () => {
        warn(untold);
        for (const error of errors) console.error(error);
      });
    if (!process.stdout.write(results.map((result) => `${JSON.stringify(result)}\n`).join("")))
      await once(process.stdout, "drain");
  }
}
