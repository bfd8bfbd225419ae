import { select } from "@clack/prompts";
import type { Engine } from "../../api/engine.ts";
import type { AddOptions, Drafted } from "../../features/drafting/index.ts";
import { printable } from "./command.ts";
import { answer, askText, giveUp } from "./prompts.ts";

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
