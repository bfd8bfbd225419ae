import { existsSync } from "node:fs";
import { InputError } from "../../../core/errors.ts";
import { type Common, define, print, type Register } from "../command.ts";
import { readInput } from "../input.ts";
import { verbose } from "../verbose.ts";

export const update: Register = (parent, { engine }) => {
  define(
    parent,
    "update <file>",
    "person",
    "add or change regex rules in the project's Constraint Monitor file; - reads standard input",
    [
      "update rules.json",
      `update - <<< '[{"id": "no-debugger", "pattern": "debugger", "message": "Remove it", "severity": "error"}]'`,
    ],
  )
    .addOption(verbose())
    .action(async (file: string, options: Common) => {
      if (file !== "-" && !existsSync(file)) throw new InputError(`${file} doesn't exist.`);
      const result = await engine.update(await readInput(file), file === "-" ? "standard input" : file);
      print(options, result, () => [result.message]);
    });
};
