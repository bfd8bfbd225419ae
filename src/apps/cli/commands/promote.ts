import { InputError } from "../../../core/errors.ts";
import { TIERS } from "../../../core/rule/harness.ts";
import type { PromoteOptions } from "../../../features/audit/harness/promote.ts";
import { nextStep } from "../add-harness.ts";
import { indented } from "../audit/text.ts";
import { type Common, define, oneOf, print, type Register } from "../command.ts";
import { exitOnSignals } from "../terminal.ts";

type Options = Common & Omit<PromoteOptions, "sample"> & { sample?: string; content?: string };

function sampleOf({ sample: path, content }: Options): PromoteOptions["sample"] {
  if (path !== undefined && content !== undefined) return { path, content: content.replace(/[^\n]$/, "$&\n") };
  if (path === undefined && content === undefined) return undefined;
  throw new InputError('A sample needs both a new file and its text: --sample src/bad.js --content "debugger;"');
}

export const promote: Register = (parent, { engine }) => {
  define(parent, "promote <rule>", "person", `move a rule of HARNESS.md along ${TIERS.join(" → ")}`, [
    "promote tests-must-pass",
    'promote tests-must-pass --tool "npm test"',
    'promote no-debugger --tool "npx eslint ." --sample src/bad.js --content "debugger;"',
  ])
    .option("--to <tier>", "agent or deterministic (default: deterministic with --tool, else the next)", oneOf(TIERS))
    .option("--tool <command>", "the command that checks it; it is run first, and must pass")
    .option("--sample <path>", "a file to make for a second run, in which the tool must fail")
    .option("--content <text>", "the sample's text, which breaks the rule")
    .option("--allow-failing", "accept a tool that fails on the project as it is")
    .option("--trust", "run the Tool that HARNESS.md already names")
    .action(async (typed: string, options: Options) => {
      exitOnSignals();
      const result = await engine.promote(typed, { ...options, sample: sampleOf(options) });
      const { id, from, to, file, promoted, steps, output } = result;
      print(options, result, () => [
        ...steps,
        ...indented(output),
        ...(promoted
          ? [`[PROMOTED] ${id}: ${from} → ${to} (${file})`, nextStep({ id, tier: to })]
          : ["Nothing was changed."]),
      ]);
      process.exitCode = promoted ? 0 : 1;
    });
};
