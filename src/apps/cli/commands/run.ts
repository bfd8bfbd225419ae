import { type Common, define, print, type Register } from "../command.ts";
import { withoutProgress } from "../terminal.ts";

export const run: Register = (parent, { engine }) => {
  define(
    parent,
    "run <command...>",
    "anyone",
    "run a command that a rule requires, and record the result; exits as it does",
    ["run -- npm test"],
  )
    .passThroughOptions()
    .action(async (argv: string[], options: Common) => {
      // Standard output is the command's or, with --json, the result's alone.
      const result = await engine.run(argv, options.json ? 2 : 1, withoutProgress);
      if (options.json) print(options, result, () => []);
      else
        for (const line of [
          ...result.evidence.map(({ command, outcome }) => `[RECORDED] ${command}: ${outcome}`),
          ...result.notes,
        ])
          console.error(line);
      process.exitCode = result.exit_code;
    });
};
