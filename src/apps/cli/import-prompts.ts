import { confirm, intro, log, multiselect, outro } from "@clack/prompts";
import type { Engine } from "../../api/engine.ts";
import { InputError } from "../../core/errors.ts";
import { listed } from "../../core/verdict/violation.ts";
import type { ImportOptions, ImportReport } from "../../features/drafting/index.ts";
import { callingAgent } from "../../project/calling-agent.ts";
import { count, printable } from "./command.ts";
import { reviewText } from "./draft-review.ts";
import { answer, giveUp } from "./prompts.ts";
import { withProgress } from "./terminal.ts";

const NOT_DRAFTED = "No rule was drafted. To draft without a model: constraints import --offline";

/** Says what would be sent, and asks. With no agent at hand, it says that. */
async function wantsAgent(engine: Engine, typed: string[]): Promise<boolean> {
  const { files, model, problem } = await engine.drafting.planImport(typed);
  // Some agents can type into a terminal, and only a person can agree to what is sent.
  if (files.length === 0 || callingAgent(process.env)) return false;
  if (!model) {
    log.warn(printable(`Drafting offline, which finds fewer rules: ${problem}.`));
    return false;
  }
  log.message(
    printable(
      [
        `${model} can draft rules from ${listed(files)}, on your own account.`,
        "It is sent those instructions, your rules' titles, the project's file names",
        "and commands, the tracked files that it asks to read, and lines of past",
        "commits and sessions that a draft would have stopped. Known secrets are",
        "removed. It can't write or run anything.",
      ].join("\n"),
    ),
  );
  const question = { message: printable(`Let ${model} draft?`), inactive: "No, draft fewer rules offline" };
  return answer(confirm(question), NOT_DRAFTED);
}

/** Imports with the person's agent if they agree. If it fails, they are offered the offline proposer. */
export async function askAndImport(engine: Engine, files: string[], options: ImportOptions): Promise<ImportReport> {
  const run = (model: boolean) =>
    withProgress((onProgress) => engine.drafting.import(files, { ...options, model, onProgress }));
  if (!(options.model || (await wantsAgent(engine, files)))) return run(false);
  const interrupted = () => {
    process.stderr.write("\r\x1b[K");
    giveUp(NOT_DRAFTED);
  };
  process.once("SIGINT", interrupted);
  try {
    return await run(true).finally(() => process.off("SIGINT", interrupted));
  } catch (error) {
    if (!(error instanceof InputError && error.message.includes("--offline"))) throw error;
    log.error(printable(error.message.split("\n")[0] ?? ""));
    const isWanted = await answer(confirm({ message: "Draft offline instead? It finds fewer rules." }), NOT_DRAFTED);
    return isWanted ? run(false) : giveUp(NOT_DRAFTED);
  }
}

/** Shows each waiting draft of an import, and activates those that the person picks. */
export async function reviewDrafts(engine: Engine, report: ImportReport): Promise<void> {
  const entries = report.lines.flatMap((line) =>
    line.drafts.filter(({ state }) => state === "draft").map((draft) => ({ line, draft })),
  );
  const waiting = entries.filter(({ draft }, at) => entries.findIndex((each) => each.draft.id === draft.id) === at);
  if (waiting.length === 0 || callingAgent(process.env)) return;
  const ids = waiting.map(({ draft }) => draft.id);
  const reviews = await withProgress((onProgress) => engine.drafting.review(ids, { onProgress }));
  for (const [at, { line, draft }] of waiting.entries()) {
    const review = reviews[at];
    if (review) log[review.record.objection ? "warn" : "step"](printable(reviewText(review, line, draft)));
  }
  const caveat = reviews[0]?.record.history?.caveat;
  if (caveat) log.warn(printable(caveat));
  const options = waiting.map(({ draft: { id, statement, response } }, at) => ({
    value: id,
    label: printable(`${statement}${response === "deny" ? "" : ` (${response}s)`}`),
    hint: reviews[at]?.record.objection && "fires on accepted work",
  }));
  const picked = await answer(
    multiselect({ message: "Which should be enforced? (space: pick, a: all, enter: done)", options, required: false }),
    "Nothing was activated. The drafts wait for you: constraints status",
  );
  const active: string[] = [];
  for (const id of picked) {
    const { failures } = await engine.lifecycle(id, "active", { reason: "picked in the review" });
    if (failures.length > 0) log.warn(`${id} stays a draft, because its examples fail: constraints test ${id}`);
    else active.push(id);
  }
  const left = waiting.length - active.length;
  outro(
    `${count(active.length, "rule")} activated.${left > 0 ? ` To activate one of the other ${left}: constraints lifecycle ID active` : ""}`,
  );
}

/** The end of `init`: the project's instructions as drafts, and which of them to activate. */
export async function reviewInstructions(engine: Engine, { offline = false } = {}): Promise<void> {
  const { files } = await engine.drafting.planImport();
  if (files.length > 0) {
    console.log();
    intro(printable(`Your instructions, in ${listed(files)}`));
  }
  const report = offline ? await engine.drafting.import() : await askAndImport(engine, [], {});
  if (report.lines.length === 0) return;
  const drafted = report.lines.filter(({ status }) => status === "drafted").length;
  log.message(`${drafted} of ${count(report.lines.length, "line")} can be enforced.`);
  if (report.lines.some(({ drafts }) => drafts.some(({ state }) => state === "draft")))
    await reviewDrafts(engine, report);
  else outro("There is no draft to review.");
}
