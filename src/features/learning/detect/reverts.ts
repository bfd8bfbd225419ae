import type { Trace } from "../../../core/events/observation.ts";
import { resolvePath } from "../../../core/paths.ts";
import { certain, type Detector, type Past } from "./detector.ts";

const REVERTS = /\bgit\b.*\b(revert|restore|checkout\b.* --) /;
const COMMANDS_TO_WAIT = 15;
const UNDO = /^(no\b\W*)?(please )?(revert|undo|roll back) (that|this|those|these|it|your|the last)\b/i;
/** These take one side of a merge, or only unstage. */
const NO_LOSS = ["--ours", "--theirs", "--staged", "--abort", "--continue"];

function undone(trace: Trace, { recent, runs }: Past): [subject: string, mistaken: Trace, action: string][] {
  const edits = recent.filter(({ kind, outcome }) => kind === "edit" && outcome !== "rejected");
  return runs(trace).flatMap(({ head, operands, options, text }) => {
    if (options.some((option) => NO_LOSS.includes(option))) return [];
    const commit = recent.findLast((each) => each.kind === "shell" && /\bgit commit\b/.test(each.text));
    const isOwnCommit = head === "git revert" && commit && /^HEAD$/.test(operands[0] ?? "");
    const paths = isOwnCommit
      ? [edits.at(-1)?.text]
      : /^git (restore|checkout)$/.test(head)
        ? operands.filter((each) => each !== "HEAD")
        : [];
    // Throwing away several files clears the way for something else.
    if (paths.length > 1) return [];
    return paths.flatMap((path): [string, Trace, string][] => {
      const file = resolvePath(trace.cwd, path ?? "");
      const edit = edits.findLast(({ text }) => text === path || file.endsWith(`/${text}`));
      return edit ? [[edit.text, edit, text]] : [];
    });
  });
}

/** An edit of the agent's own that was then taken back, with git or at the person's word. */
export const reverts: Detector = (trace, past) => {
  if (trace.kind === "prompt") {
    const last = past.recent.at(-1);
    const isUndone = last?.kind === "edit" && last.outcome !== "rejected" && UNDO.test(trace.text);
    return isUndone ? [certain({ signal: "reverted", subject: last.text, said: trace.text, trace: last })] : [];
  }
  if (trace.kind !== "shell" || trace.outcome !== "ok" || !REVERTS.test(trace.text)) return [];
  return undone(trace, past).map(([subject, edit, action]) => ({
    finding: { signal: "reverted", subject, action, trace: edit },
    commandsLeft: COMMANDS_TO_WAIT,
    // The agent is starting afresh, so the file did need changing.
    follow: ({ kind, text }) => (kind === "edit" && text === subject ? "cleared" : undefined),
  }));
};
