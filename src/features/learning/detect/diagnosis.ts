import { COMPLAINTS } from "../../../core/events/complaints.ts";
import type { Mistake, Trace } from "../../../core/events/observation.ts";
import { addressOf } from "./address.ts";
import { headOf, isBasicProgram, type Run } from "./runs.ts";
import { COMPLAINT } from "./trace.ts";

export interface DiagnosedMistake extends Mistake {
  run: Run;
  /** The word of the command that was wrong. */
  word: string;
  error?: string;
}

type Reader = (line: string, run: Run) => Omit<DiagnosedMistake, "run"> | undefined;

const NOT_INSTALLED = 127;
const patterns = (...sources: string[]) => sources.map((source) => new RegExp(source, "i"));

const OPTION = patterns(...COMPLAINTS.option);
const SUBCOMMAND = patterns(...COMPLAINTS.subcommand);
const PROGRAM = patterns(
  String.raw`command not found: (\S+)$`,
  String.raw`(?<!\S)(\S+): (?:command )?not found$`,
  String.raw`'(\S+)' is not recognized as`,
);
const NOT_THERE = /HTTP(?:\/[\d.]+)? 404|404:? Not Found|returned error: 404|"status": ?"?404/i;

const NO_MODULE = /python[\d.]*: No module named (\S+)$/;
const ALL = [...OPTION, ...SUBCOMMAND, ...PROGRAM, NO_MODULE, NOT_THERE];

function captured(regexes: RegExp[], line: string): string[] {
  return regexes.flatMap((regex) => regex.exec(line)?.[1]?.replace(/[.:]$/, "") ?? []);
}

/** Programs name an option with or without its dashes, and a short one may have been in a bundle. */
function spelling(named: string, { options }: Run): string | undefined {
  const bare = named.replace(/^-+/, "");
  const isBundled = bare.length === 1 && options.some((option) => /^-[a-z]+$/i.test(option) && option.includes(bare));
  return options.find((option) => option.replace(/^-+/, "") === bare) ?? (isBundled ? `-${bare}` : undefined);
}

const option: Reader = (line, run) => {
  const word = captured(OPTION, line).flatMap((named) => spelling(named, run) ?? [])[0];
  const last = run.chain.at(-1);
  return word && last ? { signal: "option", subject: `${headOf(last)} ${word}`, word } : undefined;
};

const subcommand: Reader = (line, run) => {
  const word = captured(SUBCOMMAND, line).find((named) => run.words.slice(1, 5).includes(named));
  if (!word || isBasicProgram(run)) return undefined;
  const before = run.words.slice(1, run.words.indexOf(word, 1)).filter((each) => /^[a-z][\w-]*$/i.test(each));
  return { signal: "subcommand", subject: [run.words[0], ...before, word].join(" "), word };
};

/** Asking for a version is a way to find out whether a program is there. */
function missing(run: Run, word: string): ReturnType<Reader> {
  const isProbe = run.words.length === 2 && /^(--?(v|version|h|help)|version)$/i.test(run.words[1] ?? "");
  return isProbe || word.includes("/") ? undefined : { signal: "program", subject: word, word };
}

const program: Reader = (line, run) => {
  const word = captured(PROGRAM, line).find((named) => run.chain.some(({ names }) => names[0] === named));
  const module = NO_MODULE.exec(line)?.[1];
  if (module && run.words[1] === "-m")
    return { signal: "program", subject: `${run.words[0]} -m ${module}`, word: module };
  return word === undefined ? undefined : missing(run, word);
};

const address: Reader = (line, run) => {
  const subject = NOT_THERE.test(line) && addressOf(run);
  return subject ? { signal: "address", subject, word: run.operands[0] ?? "" } : undefined;
};

/** The lines in which a program may be saying that it was called wrongly. */
export function complaintsIn({ outcome, output = "" }: Trace): string[] {
  const lines = output.split(/\r?\n/, outcome === "failed" ? undefined : 3).filter((line) => COMPLAINT.test(line));
  return lines
    .slice(0, 10)
    .map((line) => line.trim().slice(0, 300))
    .filter((line) => ALL.some((regex) => regex.test(line)));
}

/** How a command was misused, if a program said so about a word that is really in it. */
export function diagnose(trace: Trace, runs: () => Run[]): DiagnosedMistake | undefined {
  const { outcome, exitCode, output = "" } = trace;
  for (const error of complaintsIn(trace)) {
    // If a command is known to have succeeded, the error text was only a part of its output.
    const suspects = runs().filter(({ proven }) => outcome !== "ok" || !proven);
    const named = suspects.filter(({ words }) => error.startsWith(`${words[0]}:`));
    for (const read of [option, subcommand, program, address]) {
      const found = (named.length > 0 ? named : suspects).flatMap((run) => {
        const diagnosis = read(error, run);
        return diagnosis ? { ...diagnosis, run, error } : [];
      });
      if (new Set(found.map(({ subject }) => subject)).size === 1) return found[0];
    }
  }
  const [run, ...others] =
    exitCode === NOT_INSTALLED && !output.trim() ? runs().filter((each) => !isBasicProgram(each)) : [];
  const found = run && others.length === 0 && run.chain.length === 1 && missing(run, run.words[0] ?? "");
  return found ? { ...found, run } : undefined;
}
