import type { Trace } from "../../../core/events/observation.ts";
import { checksNamed, checksOf } from "./checks.ts";
import { certain, type Detection, type Detector, type Past, type PossibleMistake } from "./detector.ts";
import { succeeded } from "./misuse.ts";
import { isBasicProgram, type Run } from "./runs.ts";
import { wordsOf } from "./words.ts";

const FORBIDS =
  /\b(?:don['\u2019]?t|do not|never|stop|must not|shouldn['\u2019]?t|should not|instead of|rather than|did(?:n['\u2019]?t| not) (?:say|ask|tell))\b((?:[^,;.!?\n]|\.(?=\S))+)|, not ((?:[^,;.!?\n]|\.(?=\S))+)/gi;
const FOR_NOW = /\b(yet|for now|right now|this time|today|until)\b/i;
const STANDING =
  /(?:^|[.!,\n]\s*)(?:please |you (?:should|must) )?((?:always|never) (?!mind)[^\n?]+?)(?:[.!](?:\s|$)|\n|$)/i;
const DRASTIC = /^--(force|hard|no-verify|admin)$/;
const MAY_BE_DRASTIC = /\s(--(force|hard|no-verify|admin)|-[a-z]*[fn][a-z]*)(\s|$)/;
/** Programs that do one job, so that asking for one of them rules out the others. */
const ALTERNATIVES = [/^(npm|pnpm|yarn|bun)$/, /^(pip3?|uv|poetry|pipenv|conda)$/, /^(docker|podman)$/];
const TOUCHING = wordsOf("edit touch modify change write file files hand manually folder directory generated");
/** A longer phrase isn't just the name of a command. */
const MOST_WORDS = 6;
const LOOK_BACK = 8;

function optionsOf({ chain }: Run): string[] {
  const options = chain.at(-1)?.forms[0]?.options ?? [];
  return options.map(({ names }) => names.find((name) => name.startsWith("--")) ?? names[0] ?? "");
}

/** The part of the command that the words forbid, if they name it and say nothing else. */
function named(run: Run, words: string[]): string | undefined {
  const isNamed = (part: string) => wordsOf(part).length > 0 && wordsOf(part).every((word) => words.includes(word));
  const head = run.head.split(" ");
  const parts = [...optionsOf(run), ...run.operands].filter((part) => /^\S+$/.test(part) && isNamed(part));
  const depth = parts.length > 0 ? head.length : head.findLastIndex(isNamed) + 1;
  const subject = [...head.slice(0, depth), ...parts];
  const isWhole = words.every((word) => wordsOf(`${subject.join(" ")} branch flag command`).includes(word));
  return depth > 0 && isWhole ? subject.join(" ") : undefined;
}

function wantedIn(said: string): string {
  return /(?<!n['\u2019]?t |not |never )\b(?:use|using|uses) `?([\w-]+)/i.exec(said)?.[1]?.toLowerCase() ?? "";
}

function refusedRun(run: Run, said: string, forbidden: string[][]): string | undefined {
  const [program = ""] = run.words;
  const wanted = wantedIn(said);
  if (wanted !== program && ALTERNATIVES.some((rivals) => rivals.test(program) && rivals.test(wanted))) return program;
  // "Don't run the tests, too slow" is about this moment.
  return checksOf(run).length > 0 ? undefined : forbidden.flatMap((words) => named(run, words) ?? [])[0];
}

function protectedPath({ text: path, outcome }: Trace, forbidden: string[][]): string | undefined {
  for (const words of forbidden.filter((each) => each.some((word) => TOUCHING.includes(word)))) {
    const rest = words.filter((word) => !TOUCHING.includes(word));
    if (rest.length === 0 && outcome === "rejected") return path;
    const parts = path.split("/");
    const prefixes = parts.map((_, index) => parts.slice(0, index + 1).join("/"));
    const prefix = rest.length > 0 && prefixes.find((each) => rest.every((word) => wordsOf(each).includes(word)));
    if (prefix) return prefix === path ? path : `${prefix}/**`;
  }
  return undefined;
}

/** The next command that works is the fix, if the person named it or it is the same one without what they forbade. */
function awaitingFix(finding: Detection, refused: Run, past: Past): PossibleMistake {
  const said = finding.said?.split(/[\s,`'"]+/) ?? [];
  const parts = finding.subject.split(" ");
  const isFix = (run: Run) =>
    !parts.every((part) => [...run.words, ...optionsOf(run)].includes(part)) &&
    (run.head === refused.head || (run.words[0] !== refused.words[0] && said.includes(run.words[0] ?? "")));
  return {
    finding,
    commandsLeft: 3,
    follow(trace) {
      const fix = succeeded(trace, past).find(isFix);
      return fix && { ...finding, fix: fix.text };
    },
  };
}

function objectedTo(trace: Trace, said: string, forbidden: string[][], past: Past): PossibleMistake[] {
  if (trace.kind === "edit") {
    const subject = protectedPath(trace, forbidden);
    return subject ? [certain({ signal: "protected", subject, action: trace.text, said, trace })] : [];
  }
  const typed = trace.text.toLowerCase();
  const mayBeNamed = forbidden.some(
    (words) => words.length <= MOST_WORDS && words.some((word) => typed.includes(word)),
  );
  if (!mayBeNamed && !ALTERNATIVES.some((rivals) => rivals.test(wantedIn(said)))) return [];
  return past.runs(trace).flatMap((run) => {
    const subject = refusedRun(run, said, forbidden);
    return subject ? awaitingFix({ signal: "refused", subject, action: run.text, said, trace }, run, past) : [];
  });
}

function corrections(said: string, calls: Trace[], past: Past): PossibleMistake[] {
  const [latest] = calls;
  if (!latest || FOR_NOW.test(said)) return [];
  const forbidden = [...said.matchAll(FORBIDS)].map(([, clause, other]) =>
    wordsOf((clause ?? other ?? "").replace(/\s(-+\s|(because|since|use|it|unless)\s(?<!^\s*use\s)).*/i, "")),
  );

  for (const call of calls) {
    const found = objectedTo(call, said, forbidden, past);
    if (found.length > 0) return found.slice(0, 1);
  }
  const subject = STANDING.exec(said)?.[1];
  const isSkippedCheck = checksNamed(said).length > 0 && /\b(commit|push)/i.test(said);
  return subject && !isSkippedCheck ? [certain({ signal: "note", subject, trace: latest })] : [];
}

/** Most rejections are about design. One with no reason counts only if the command was drastic, as with `--force`. */
function drastic(trace: Trace, past: Past): PossibleMistake[] {
  return (trace.kind === "shell" && MAY_BE_DRASTIC.test(trace.text) ? past.runs(trace) : []).flatMap((run) => {
    const option = optionsOf(run).find((each) => DRASTIC.test(each));
    const finding = {
      signal: "refused" as const,
      subject: `${run.head} ${option}`,
      action: run.text,
      said: trace.output,
      trace,
    };
    return option && !isBasicProgram(run) ? awaitingFix(finding, run, past) : [];
  });
}

/** A call that the person rejected, or corrected in their next prompt, in words that name what was done. */
export const objections: Detector = (trace, past) => {
  if (trace.outcome === "rejected") {
    const found = corrections(trace.output?.slice(0, 300) ?? "", [trace], past);
    return found.length > 0 ? found : drastic(trace, past);
  }
  if (trace.kind !== "prompt") return [];
  const turn = past.recent.slice(past.recent.findLastIndex(({ kind }) => kind === "prompt") + 1);
  return corrections(trace.text, turn.slice(-LOOK_BACK).reverse(), past);
};
