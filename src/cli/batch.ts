import { once } from "node:events";
import type { CheckOptions } from "../engine/check.ts";
import type { Engine } from "../engine/engine.ts";
import { MOST_PAYLOAD } from "../engine/hook.ts";
import { warn } from "./command.ts";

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

export async function checkBatch(engine: Engine, options: CheckOptions): Promise<void> {
  const told = new Set<string>();
  let read = 0;
  for await (const arrived of arrivals()) {
    const lines = arrived.map((text) => ({ text, number: ++read })).filter(({ text }) => text.trim() !== "");
    const { results, problems } = await engine.checkBatch(
      lines.map(({ text }) => text),
      options,
    );
    warn(problems.filter((problem) => !told.has(problem) && told.add(problem)));
    for (const [index, { error }] of results.entries()) {
      if (error === undefined) continue;
      console.error(`error: standard input, line ${lines[index]?.number}: ${error}`);
      process.exitCode = 2;
    }
    if (!process.stdout.write(results.map((result) => `${JSON.stringify(result)}\n`).join("")))
      await once(process.stdout, "drain");
  }
}
