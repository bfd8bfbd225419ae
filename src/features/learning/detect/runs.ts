import type { Analysis, RunEffect } from "../../../core/effect.ts";
import { quoted } from "../../../shell/quote.ts";

/** One simple command of a line, as it was typed. */
export interface Run {
  /** The program as typed, then its arguments. */
  words: string[];
  /** The variables set in front of it, as `NAME=value`. */
  variables: string[];
  /** The program with its sub-commands or script: `git push`, `make deploy`. */
  head: string;
  /** The words after the head that aren't options. */
  operands: string[];
  options: string[];
  /** It, then each program that it starts in turn, as `npx jest` does. */
  chain: RunEffect[];
  /** It succeeded, if the line did. */
  proven: boolean;
  piped: boolean;
  /** One short line that does the same. */
  text: string;
}

export type Analyse = (command: string) => Analysis;

/** Programs such as `ls` and `cd`. If one of them fails and another works, that shows no mistake. */
const BASIC_PROGRAMS =
  /^(cd|ls|cat|head|tail|less|more|nl|tac|od|xxd|bat|wc|e?grep|rg|find|sed|awk|cut|tr|sort|uniq|tee|xargs|jq|diff|echo|printf|pwd|which|type|command|test|\[+|true|false|set|export|sleep|stat|file|rm|cp|mv|mkdir|touch|chmod|p?kill|pgrep|read)$/;
const SCRIPT_RUNNERS = /^(pnpm|yarn|bun)$/;
const NAME = /^[a-z][\w:-]*$/i;
const LONGEST = { command: 200, word: 200, text: 30 };

export const isBasicProgram = ({ words: [program = ""] }: Run): boolean => BASIC_PROGRAMS.test(program);

export function headOf({ names: [program = ""], forms: [form], args }: RunEffect): string {
  const commands = form?.commands.map(([name = ""]) => name) ?? [];
  const first = form?.operands[0]?.text ?? "";
  const hasVerb = commands.length === 0 && !BASIC_PROGRAMS.test(program) && NAME.test(first) && args[0] === first;
  const words = hasVerb ? [first] : commands;
  const next = args[args.indexOf("run") + 1] ?? "";
  return [program, ...words, ...(words.at(-1) === "run" && NAME.test(next) ? [next] : [])].join(" ");
}

export function commandLine(words: string[]): string {
  return words.map((word) => (/^[\w./:=@,+%~-]+$/.test(word) ? word : quoted(word))).join(" ");
}

function chainOf(run: RunEffect): RunEffect[] {
  const [inner] = run.inner;
  const isScript = SCRIPT_RUNNERS.test(run.names[0] ?? "") && !/^(exec|dlx|x)$/.test(run.args[0] ?? "");
  return inner?.source === run.source && !isScript ? [run, ...chainOf(inner)] : [run];
}

function runOf(run: RunEffect, proven: boolean): Run {
  const { source, args, names, path, env } = run;
  const typed = path && source.split(/\s+/).find((word) => word.endsWith(`/${names[0]}`));
  const words = [typed || (names[0] ?? ""), ...args];
  const variables = Object.entries(env).flatMap(([name, value]) =>
    source.includes(`${name}=`) ? `${name}=${value}` : [],
  );
  const chain = chainOf(run);
  const [, ...verbs] = headOf(run).split(" ");
  const last = chain.at(-1) ?? run;
  const isPlain = source.length <= LONGEST.command && !/[\n$]/.test(source);
  const short = (word: string) => {
    const most = /\s/.test(word) ? LONGEST.text : LONGEST.word;
    return word.length > most || word.includes("\n") ? `${word.trim().replace(/\s+/g, " ").slice(0, most)}...` : word;
  };
  return {
    words,
    variables,
    head: [words[0], ...verbs].join(" "),
    operands: (last.forms[0]?.operands ?? []).map(({ text }) => text).filter((text) => !verbs.includes(text)),
    options: args.filter((word) => /^--?\w/.test(word)).map((word) => word.replace(/=.*/s, "")),
    chain,
    proven,
    piped: run.hidden === "piped",
    text: isPlain ? source.replace(/\s+2>&1$/, "") : commandLine([...variables, ...words].slice(0, 16).map(short)),
  };
}

export function runsIn(command: string, analyse: Analyse): Run[] {
  const { effects, proven = [] } = analyse(command);
  return effects.flatMap((effect) =>
    effect.kind === "run" && effect.via?.source !== effect.source ? runOf(effect, proven.includes(effect)) : [],
  );
}
