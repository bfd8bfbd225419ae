import type { Mistake, Trace } from "../../../core/events/observation.ts";
import { addressOf } from "./address.ts";
import { checksOf } from "./checks.ts";
import type { Detector, Past, PossibleMistake } from "./detector.ts";
import { type DiagnosedMistake, diagnose } from "./diagnosis.ts";
import { headOf, isBasicProgram, type Run } from "./runs.ts";
import { seemsFailed } from "./trace.ts";

const COMMANDS_TO_WAIT = { diagnosed: 6, unexplained: 2 };
/** A failing check or a merge conflict is ordinary work, not a misused command, whatever is run next. */
export const ORDINARY =
  /\bFAIL|\b\d+ (failed|failing|errors?|problems?|issues?)\b|Assert|CONFLICT|\w\.\w+[:(]\d+|timed? ?out/;
/** Options that only bypass a refusal, or ask for more output, don't count as a fix. */
const NO_FIX =
  /^(sudo|timeout|time|-[fDvhq]+|--(force.*|no-verify|hard|help|verbose|debug|dry-run|version|admin)|(HUSKY|SKIP|DEBUG)=.*)$/;

/** A new branch needs these once. */
const FIRST_TIME = /^git (push (-u|--set-upstream)|checkout -b|switch -c)$/;

/** The commands of a line that worked. */
export function succeeded(trace: Trace, { runs }: Past): Run[] {
  if (trace.kind !== "shell" || trace.outcome !== "ok" || seemsFailed(trace)) return [];
  return runs(trace).filter(({ proven, piped }) => proven || piped);
}

const shares = (one: string[], other: string[]) => one.some((word) => other.includes(word));
const heads = (run: Run) => run.chain.map(headOf);

function repeats({ signal, subject, word, run: failed }: DiagnosedMistake, run: Run): boolean {
  if (signal === "address") return addressOf(run) === subject;
  return (
    run.words[0] === failed.words[0] && (signal === "program" || run.head === failed.head) && run.words.includes(word)
  );
}

function corrects({ signal, word, run: failed }: DiagnosedMistake, run: Run): boolean {
  if (run.words.some((each) => NO_FIX.test(each) && !failed.words.includes(each))) return false;
  const [isSameProgram, isSameCheck] = [run.words[0] === failed.words[0], shares(checksOf(run), checksOf(failed))];
  if (signal === "option") return shares(heads(run), heads(failed));
  if (signal === "address") {
    const ids = (each: Run): string[] => each.words.join(" ").match(/\d+/g) ?? [];
    return isSameProgram && addressOf(run) !== undefined && ids(failed).every((id) => ids(run).includes(id));
  }
  if (isBasicProgram(run) && !isBasicProgram(failed)) return false;
  if (run.words.some((each) => /^(install|add)$/.test(each) && !failed.words.includes(each))) return false;
  const sharesTarget =
    shares(
      run.operands,
      failed.operands.filter((each) => each !== word),
    ) && !run.head.startsWith("git ");
  const isAkin = run.words.slice(0, 4).some((each) => each.replace(/.*\//, "").startsWith(word));
  const hasSameVerb = failed.words.length > 1 && run.words.slice(1).join() === failed.words.slice(1).join();
  return isSameCheck || isAkin || hasSameVerb || sharesTarget;
}

/** The project's own program may lack an option because adding it is the task, or because its errors are being tried out. */
function isOwnProgram({ chain, head }: Run): boolean {
  return chain.some(({ path }) => path !== undefined) || /^(go|cargo|dotnet) run\b/.test(head);
}

function diagnosed(diagnosis: DiagnosedMistake, failure: Trace, past: Past): PossibleMistake {
  const { signal, subject, run, error } = diagnosis;
  const finding = { signal, subject, action: run.text, error, trace: failure };
  const needsFix = signal !== "program" && isOwnProgram(run);
  return {
    finding: needsFix ? undefined : finding,
    commandsLeft: COMMANDS_TO_WAIT.diagnosed,
    follow(trace) {
      if (trace.kind === "edit") return needsFix ? "cleared" : undefined;
      const worked = succeeded(trace, past);
      if (worked.some((each) => repeats(diagnosis, each))) return "cleared";
      const fix = worked.find((each) => corrects(diagnosis, each));
      return fix && { ...finding, fix: fix.text };
    },
  };
}

/** The one small way in which the second command differs from the first, if there is one. */
function difference(failed: Run, run: Run): Mistake | undefined {
  const [before, after] = [failed, run].map(({ variables, words }) => [...variables, ...words]) as [string[], string[]];
  const added = after.filter((word) => !before.includes(word));
  if (added.length === 0 || added.length > 4 || added.some((word) => NO_FIX.test(word))) return undefined;
  const isKept = before.every((word) => after.includes(word));
  const rest = before.slice(1).join("\0");
  const isWrapped = isKept && after.join("\0").endsWith(before.join("\0"));
  const isSwapped = rest !== "" && run.words[0] !== failed.words[0] && after.slice(1).join("\0") === rest;
  if ((isWrapped && run.words[0] !== failed.words[0]) || isSwapped) return { signal: "replaced", subject: failed.head };
  // A check that passes with more arguments has usually been narrowed.
  const extra =
    isWrapped || checksOf(failed).length === 0 ? added.find((word) => /^(--?\w|[A-Z_]+=)/.test(word)) : undefined;
  if (!isKept || !extra || run.head !== failed.head || FIRST_TIME.test(`${run.head} ${extra}`)) return undefined;
  const script = failed.chain.slice(1).find(({ path }) => path)?.names[0];
  return {
    signal: "incomplete",
    subject: `${script ?? failed.head} ${extra.replace(/=.*/s, extra[0] === "-" ? "" : "=*")}`,
  };
}

/** If the same command worked earlier, its failure wasn't caused by how it was called. */
function workedBefore({ text }: Run, failure: Trace, past: Past): boolean {
  const earlier = past.recent.slice(0, past.recent.indexOf(failure)).filter((trace) => trace.text.includes(text));
  return earlier.some((trace) => succeeded(trace, past).some((run) => run.proven && run.text === text));
}

/** Without an error that explains the failure, it is a misuse only if a similar command then works, with no edit between. */
function unexplained(failure: Trace, past: Past): PossibleMistake {
  const work = (runs: Run[]) => runs.filter((run) => !isBasicProgram(run));
  const words = failure.text.split(/\s+/, 30);
  const lines = failure.output?.trim().split(/\r?\n/) ?? [];
  return {
    commandsLeft: COMMANDS_TO_WAIT.unexplained,
    follow(trace) {
      if (trace.kind === "edit") return "cleared";
      if (trace.kind !== "shell" || trace.outcome !== "ok") return undefined;
      if (words.filter((word) => trace.text.includes(word)).length * 2 < words.length) return undefined;
      const [[failed, ...others], [run, ...more]] = [work(past.runs(failure)), work(past.runs(trace))];
      if (!run) return undefined;
      const mistake = failed && run.proven && others.length + more.length === 0 && difference(failed, run);
      const error = lines.findLast((line) => /error|fatal|denied/i.test(line)) ?? lines[0];
      return mistake && !workedBefore(failed, failure, past)
        ? { ...mistake, action: failed.text, error, fix: run.text, trace: failure }
        : "cleared";
    },
  };
}

/** A command that was called wrongly, and the corrected one that then worked. */
export const misuse: Detector = (trace, past) => {
  if (!seemsFailed(trace)) return [];
  const diagnosis = diagnose(trace, () => past.runs(trace));
  if (diagnosis) return [diagnosed(diagnosis, trace, past)];
  return trace.outcome === "failed" && !ORDINARY.test(trace.output ?? "") ? [unexplained(trace, past)] : [];
};
