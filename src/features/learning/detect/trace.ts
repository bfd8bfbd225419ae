import MurmurHash3 from "imurmurhash";
import type { Trace } from "../../../core/events/observation.ts";
import { resolvePath, within } from "../../../core/paths.ts";
import type { Step } from "../../../core/transcript.ts";
import { HOSTS } from "../../../hosts/index.ts";

const LONGEST_COMMAND = 4000;
/** A correction is short. A longer prompt is a task, pasted text or a discussion. */
const LONGEST_PROMPT = 300;
/** A shorter id is a counter, which starts again in each session. */
const UNIQUE_ID = 20;
const HERE_DOCUMENT =
  /((?<!<)<<-? ?['"\\]?([a-z_]\w{0,40})\b[^\n]{0,500}\n)(?:[^\n]*\n)*?(?:\t*\2(?=\r?\n|$)|[^\n]*$)/gi;

/** A resumed session repeats its parent's calls under their ids. If the hook gets no id, the call's text identifies it. */
function callOf({ id, host, session }: Step, text: string): string {
  if (id === "" || HOSTS.some(({ name, hidesCallIds }) => hidesCallIds && name === host))
    return `${session} ${new MurmurHash3(text).result()}`;
  return id.length >= UNIQUE_ID ? id : `${session} ${id}`;
}

const mayCorrect = (prompt: string) => prompt.length <= LONGEST_PROMPT && MAY_CORRECT.test(prompt);

/** What a here-document holds is a file's content or a message, and may be long enough to hide the commands after it. */
function withoutDocuments(command: string): string {
  return command.includes("<<") ? command.slice(0, 50 * LONGEST_COMMAND).replace(HERE_DOCUMENT, "$1$2") : command;
}

/** `root` is that of the checkout, from which an edited file is named. */
export function tracesOf(step: Step, root: string): Trace[] {
  const { cwd, time } = step;
  if (step.kind === "prompt")
    return [{ call: "", kind: "prompt", text: mayCorrect(step.text) ? step.text : "", cwd, time }];
  const { action, outcome, exitCode, output } = step;
  if (outcome === "blocked") return [];
  if (action.kind === "shell") {
    const text = withoutDocuments(action.command).slice(0, LONGEST_COMMAND);
    return [{ call: callOf(step, text), kind: "shell", text, cwd, time, outcome, exitCode, output }];
  }
  if (outcome === "failed" || action.kind === "read") return [];
  const changes = action.kind === "patch" ? action.changes.slice(0, 20) : "path" in action ? [action] : [];
  return changes.map(({ path }) => {
    const file = resolvePath(cwd, path);
    const text = within(root, file) || file;
    return { call: callOf(step, text), kind: "edit", text, cwd, time, outcome, output };
  });
}

/** How programs say that they were called wrongly. Few outputs get past this, so few commands need parsing. */
export const COMPLAINT =
  /not found|unknown|unrecogni[sz]ed|invalid|illegal|unexpected arg|no such|no task|missing script|no rule to|not defined|is not (?:a|recognized)|no module named|\b404\b/i;

export const ASKS_CI = /\b(gh (pr checks|run (view|watch))|glab ci)\b/;
/** Each prompt that a detector finds something in has one of these. */
const MAY_CORRECT =
  /n['\u2019]?t\b|\b(not|never|always|stop|instead|rather|us(e|es|ing)|revert|undo|roll back|fail\w*|errors?|broken?|red|forgot|without|skipped|first|before)\b/i;

/** A pipe hides a command's status, so the start of the output may be the only sign of its failure. */
export function seemsFailed({ kind, outcome, output = "" }: Trace): boolean {
  return kind === "shell" && (outcome === "failed" || (outcome !== "rejected" && COMPLAINT.test(output.slice(0, 200))));
}
