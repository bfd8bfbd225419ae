import type { Engine } from "../../../api/engine.ts";
import { InputError } from "../../../core/errors.ts";
import { RESPONSES, SEVERITIES } from "../../../core/rule/constraint.ts";
import type { AddOptions, Drafted, TriedDraft } from "../../../features/drafting/index.ts";
import { addToHarness, type HarnessOptions, withHarnessOptions } from "../add-harness.ts";
import { objectionLine, repositoryLines } from "../backtest-text.ts";
import { define, oneOf, print, type Register } from "../command.ts";
import { readInput } from "../input.ts";
import { canPrompt } from "../terminal.ts";

type Options = HarnessOptions & AddOptions & { from?: string; despiteHits?: boolean };

const AFTER_HITS =
  'Narrow the rule, or give it "response: warn". If every hit really does break the instruction, add --despite-hits.';

function draftLines(draft: TriedDraft): string[] {
  const { id, statement, severity, response, state, file, existed, backtest, lowered } = draft;
  const notes = [
    backtest?.history?.caveat,
    objectionLine(draft),
    lowered && 'To have it stop the agent, change "response: warn" in its file to deny or ask.',
  ].filter((note) => note !== undefined);
  return [
    existed ? "[RULE EXISTS]" : "[RULE DRAFTED]",
    "",
    `ID: ${id}`,
    `Text: "${statement}"`,
    `Severity: ${severity.toUpperCase()}`,
    `Response: ${response}`,
    `Status: ${state}`,
    `File: ${file}`,
    ...(backtest ? repositoryLines(backtest, 3) : []),
    ...notes,
    ...(state === "draft" ? ["", `Next: Review and approve with /ce lifecycle ${id} active`] : []),
  ];
}

function textOf({ status, drafts, partly, why }: Drafted): string[] {
  if (status === "drafted")
    return [
      drafts.map((draft) => draftLines(draft).join("\n")).join("\n\n"),
      ...(partly ? ["This enforces only a part of the instruction."] : []),
    ];
  return [
    `[NOT DRAFTED] ${why ? why.replace(/^./, (first) => first.toUpperCase()).replace(/\.?$/, ".") : "No rule that the built-in proposer knows can check this."}`,
    "",
    "Put commands, paths and code in backticks, in a form such as:",
    "  Never run `X`; Use `X`, not `Y`; Don't edit `PATH`; No `TEXT` in `PATH`; Run `X` before committing;",
    "  After changing `PATH`, run `X`; Ask before running `X`",
    "Or add --model (your model writes the rule), --as judge (a model judges each commit), --as guidance (the agent is told),",
    "or write the rule yourself: constraints add --from FILE",
  ];
}

async function addFile(engine: Engine, file: string, options: Options): Promise<void> {
  const name = file === "-" ? "stdin" : file;
  const refuseHits = !options.despiteHits;
  const { draft, faults, hits } = await engine.drafting.addText(await readInput(file), name, { refuseHits });
  const result = { status: draft ? "drafted" : "refused", drafts: draft ? [draft] : [], faults, hits };
  print(options, result, () =>
    draft
      ? draftLines(draft)
      : [
          hits
            ? "[NOT DRAFTED] The rule would stop work that the project accepts:"
            : "[NOT DRAFTED] The rule fails its tests. Fix it, and add it again:",
          ...faults.map((fault) => `  ✗ ${fault}`),
          ...(hits ? [...hits.map((hit) => `      ${hit}`), AFTER_HITS] : []),
        ],
  );
  process.exitCode = draft ? 0 : 1;
}

export const add: Register = (parent, { engine }) => {
  const command = define(
    parent,
    "add [words...]",
    { personWith: ["--harness"] },
    "draft a rule from plain words; on a terminal, it asks for what is missing",
    [
      'add "Never push to main"',
      "add 'Run `make check` before committing' --severity critical",
      "add --from rule.md",
      'add --harness --name "Lint passes" --rule "ESLint finds nothing" --tool "npm run lint" --scope commit,pr',
    ],
  )
    .option("--from <file>", "take a rule that someone else wrote; - is standard input")
    .option("--despite-hits", "with --from: take the rule although it would have stopped accepted work")
    .option("--model", "have the configured model write the rule")
    .option("--as <tier>", "keep the words, as a rule for a judge or as guidance", oneOf(["judge", "guidance"]))
    .option("--severity <severity>", SEVERITIES.join(", "), oneOf(SEVERITIES))
    .option("--response <response>", RESPONSES.join(", "), oneOf(RESPONSES));
  withHarnessOptions(command).action(async (typed: string[], options: Options) => {
    const words = typed.join(" ");
    if (options.harness) return addToHarness(engine, words, options);
    const stray = (["name", "rule", "enforcement", "tool", "scope"] as const).find((key) => options[key] !== undefined);
    if (stray) throw new InputError(`--${stray} is for a rule in HARNESS.md. Add --harness.`);
    if (options.from !== undefined) {
      if (words || options.model || options.as || options.severity || options.response)
        throw new InputError("--from takes the file as it is, with no words or other options.");
      return addFile(engine, options.from, options);
    }
    const result = canPrompt(options)
      ? await (await import("../draft-prompts.ts")).askForDraft(engine, words, options)
      : await engine.drafting.add(words, options);
    print(options, result, () => textOf(result));
    process.exitCode = result.status === "drafted" ? 0 : 1;
  });
};
