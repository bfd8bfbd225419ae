import { isCancel, log, outro, select } from "@clack/prompts";
import { InputError } from "../../../../core/errors.ts";
import type { Learning, Observation } from "../../../../features/learning/index.ts";
import { printable } from "../../command.ts";
import { countsOf, evidenceLines, generatedLines, isPending } from "./text.ts";

/** The most occurrences that are shown. The person's verdict covers only those. */
const SHOWN = 5;

type Occurrences = Observation["occurrences"];

function ask(occurrences: Occurrences) {
  const isOne = occurrences.length === 1;
  log.message(printable(occurrences.flatMap(evidenceLines).join("\n")));
  return select({
    message: isOne ? "Was this a mistake?" : `Were these ${occurrences.length} mistakes?`,
    options: [
      { value: "skip", label: "Decide later" },
      { value: "confirm", label: "Yes, confirm" },
      { value: "dismiss", label: "No, dismiss" },
      ...(isOne ? [] : [{ value: "each", label: "Some: go through them one by one" }]),
    ],
  });
}

/** False if the person left. */
async function judge(learning: Learning, id: string, occurrences: Occurrences): Promise<boolean> {
  const answer = await ask(occurrences);
  if (isCancel(answer)) return false;
  if (answer === "each") for (const each of occurrences) if (!(await judge(learning, id, [each]))) return false;
  if (answer !== "confirm" && answer !== "dismiss") return true;
  const result = await learning[answer](id, { occurrences: occurrences.map((each) => each.id) });
  log.info(result.eligible ? countsOf(result) : `Not eligible yet: ${result.missing.join("; ")}`);
  if (result.draft) log.success(printable(generatedLines(result.draft).join("\n")));
  return true;
}

/** Shows each recurring observation's evidence, and asks whether it was a mistake. */
export async function review(learning: Learning, observations: Observation[]): Promise<void> {
  const pending = observations.filter(isPending);
  for (const [at, { id, pattern, occurrences }] of pending.entries()) {
    log.step(printable(`${at + 1} of ${pending.length}: ${pattern} (${id})`));
    try {
      if (!(await judge(learning, id, occurrences.filter(({ verdict }) => !verdict).slice(0, SHOWN)))) break;
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      log.error(printable(error.message));
    }
  }
  if (pending.length > 0)
    outro("Your verdicts are saved in .learnings/observations. Commit it, so that teammates' counts add up.");
}
