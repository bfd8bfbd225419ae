import { intro, log, multiselect, outro, select } from "@clack/prompts";
import type { Engine } from "../../api/engine.ts";
import type { AddOptions, Drafted } from "../../features/drafting/index.ts";
import { backtestSummary } from "./backtest-text.ts";
import { count, printable } from "./command.ts";
import { importSummary } from "./commands/import.ts";
import { answer, askText, giveUp } from "./prompts.ts";
import { withProgress } from "./terminal.ts";

const WAYS: { value: AddOptions | undefined; label: string; hint?: string }[] = [
  { value: { as: "guidance" }, label: "Tell it to the agent", hint: "at the start of each session; nothing checks it" },
  { value: { as: "judge" }, label: "Have a model judge it", hint: "at each commit" },
  { value: { model: true }, label: "Ask my model to write a rule", hint: "sends it this sentence" },
  { value: undefined, label: "Draft nothing" },
];

/** Drafts a rule, and asks the person for whatever the proposer lacks. */
export async function askForDraft(engine: Engine, words: string, options: AddOptions): Promise<Drafted> {
  const text = words || (await askText("What should agents always, or never, do?", "Never push to main"));
  const result = await engine.drafting.add(text, options);
  const { missing, status, why } = result;
  if (status === "drafted" || options.model) return result;
  if (missing && !options.commands?.[missing]) {
    const command = await askText(`Which command does "${missing}" mean in this project?`, `make ${missing}`);
    return askForDraft(engine, text, { ...options, commands: { ...options.commands, [missing]: command } });
  }
  const message = `No rule that I know can check this${why ? `: ${printable(why)}` : ""}. What should be done with it?`;
  const way = (await answer(select({ message, options: WAYS }))) ?? giveUp();
  return askForDraft(engine, text, { ...options, ...way });
}

/** The end of `init`: the project's instructions as drafts, what each would have stopped, and which to activate. */
export async function reviewInstructions(engine: Engine): Promise<void> {
  const report = await engine.drafting.import();
  if (report.lines.length === 0) return;
  const entries = report.lines.flatMap((line) =>
    line.drafts.filter(({ state }) => state === "draft").map((draft) => [draft.id, { line, draft }] as const),
  );
  const waiting = [...new Map(entries).values()];
  console.log();
  intro(
    `Your instructions, in ${printable(report.files.slice(0, 4).join(", "))}${report.files.length > 4 ? " and others" : ""}`,
  );
  log.message(`${importSummary(report)}.\nFor the account of each line: constraints import`);
  if (waiting.length === 0) return outro("There is no draft to review.");
  const ids = waiting.map(({ draft }) => draft.id);
  const backtests = await withProgress((onProgress) => engine.drafting.backtest(ids, { onProgress }));
  for (const [index, { line, draft }] of waiting.entries()) {
    const backtest = backtests[index];
    const past = backtest?.actions
      ? [
          `It ${backtestSummary(backtest)}`,
          ...backtest.hits.slice(0, 2).map(({ action }) => `  ${action.slice(0, 90)}`),
        ]
      : [];
    log.step(
      printable(
        [
          `${draft.statement}${line.partly ? " (a part of the line)" : ""}`,
          `${line.file}:${line.line}: ${(line.quote ?? line.text).slice(0, 160)}`,
          ...past,
        ].join("\n"),
      ),
    );
  }
  const options = waiting.map(({ draft }, index) => ({
    value: draft.id,
    label: printable(draft.statement),
    hint: backtests[index] && backtestSummary(backtests[index]),
  }));
  const kept = "The hook is installed, and the drafts wait for you: constraints status";
  const picked = await answer(
    multiselect({ message: "Which should be enforced? (space: pick, a: all, enter: done)", options, required: false }),
    kept,
  );
  const active: string[] = [];
  for (const id of picked) {
    const { failures } = await engine.lifecycle(id, "active", { reason: "picked in init" });
    if (failures.length > 0) log.warn(`${id} stays a draft, because its examples fail: constraints test ${id}`);
    else active.push(id);
  }
  const left = waiting.length - active.length;
  outro(
    `${count(active.length, "rule")} activated.${left > 0 ? ` To activate one of the other ${left}: constraints lifecycle ID active` : ""}`,
  );
}
