import MurmurHash3 from "imurmurhash";
import type { Trace } from "../../core/observation.ts";
import { resolvePath, within } from "../../core/paths.ts";
import type { Step } from "../../core/transcript.ts";

const LONGEST_COMMAND = 4000;
/** A correction is short. A longer prompt is a task, a paste or design talk. */
const LONGEST_PROMPT = 300;
/** A shorter id is a counter, which starts again in each session. */
const UNIQUE_ID = 20;

/** A resumed session repeats its parent's calls under their ids. Gemini tells a hook no id. */
function callOf({ id, host, session }: Step, text: string): string {
  if (id === "" || host === "gemini") return `${session} ${new MurmurHash3(text).result()}`;
  return id.length >= UNIQUE_ID ? id : `${session} ${id}`;
}

const mayCorrect = (prompt: string) => prompt.length <= LONGEST_PROMPT && MAY_CORRECT.test(prompt);

export function tracesOf(step: Step): Trace[] {
  const { cwd, time } = step;
  if (step.kind === "prompt")
    return [{ call: "", kind: "prompt", text: mayCorrect(step.text) ? step.text : "", cwd, time }];
  const { action, outcome, exitCode, output } = step;
  if (outcome === "blocked") return [];
  if (action.kind === "shell") {
    const text = action.command.slice(0, LONGEST_COMMAND);
    return [{ call: callOf(step, text), kind: "shell", text, cwd, time, outcome, exitCode, output }];
  }
  if (outcome === "failed" || action.kind === "read") return [];
  const changes = action.kind === "patch" ? action.changes.slice(0, 20) : "path" in action ? [action] : [];
  return changes.map(({ path }) => {
    const text = within(cwd, resolvePath(cwd, path)) || path;
    return { call: callOf(step, text), kind: "edit", text, cwd, time, outcome, output };
  });
}

/** How programs say that they were called wrongly. Few outputs get past this, so few commands need parsing. */
export const COMPLAINT =
  /not found|unknown|unrecogni[sz]ed|invalid|illegal|unexpected arg|no such|no task|missing script|no rule to|not defined|is not (?:a|recognized)|no module named|\b404\b/i;

export const ASKS_CI = /\b(gh (pr checks|run (view|watch))|glab ci)\b/;
export const REVERTS = /\bgit\b.*\b(revert|restore|checkout\b.* --) /;
/** Each prompt that a detector finds something in has one of these. */
const MAY_CORRECT =
  /n['\u2019]?t\b|\b(not|never|always|stop|instead|rather|us(e|es|ing)|revert|undo|roll back|fail\w*|errors?|broken?|red|forgot|without|skipped|first|before)\b/i;

/** A pipe hides a command's status, so the start of the output may be the only sign of its failure. */
export function seemsFailed({ kind, outcome, output = "" }: Trace): boolean {
  return kind === "shell" && (outcome === "failed" || (outcome !== "rejected" && COMPLAINT.test(output.slice(0, 200))));
}
