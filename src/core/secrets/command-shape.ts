import { unknownSubcommandsIn } from "../events/complaints.ts";
import { basename } from "../paths.ts";
import { type ArgumentKinds, argumentKindsOf } from "./argument-kinds.ts";
import { conceal, unquoted } from "./conceal.ts";
import { isHarmless, isName } from "./harmless.ts";
import { MARK } from "./redact.ts";
import { isUsualSubcommand } from "./subcommands.ts";

// This splits words without the shell parser, because it runs after every command and must also take cut-off lines.

const TOKEN =
  /(\\ ?[\n\u23ce])|(\d?(?:>>?&?|<<?<?-?)|&>)|([;&|()`\n\u23ce]|\$\()|(?:"(?:[^"\\]|\\.)*"?|'[^']*'?|\\.|\$(?!\()|[^\s;&|()`<>"'\\$\u23ce])+/gs;
const HERE_DOCUMENT =
  /((?<!<)<<-? ?['"\\]?([a-z_]\w{0,40})\b[^\n\u23ce]{0,500}(?:\n|\u23ce ))(?:.*?(?<=\n|\u23ce )\t*(\2)(?!\S)|.*)/gis;
/** The word after one of these is a program again. */
const WRAPPER =
  /^(sudo|env|time|timeout|nohup|nice|exec|command|xargs|npx|bunx|uvx|if|then|elif|else|do|while|until|[!{])$/;
const SHELL = /^((ba|z|da)?sh|eval|ssh|su)$/;
const INTERPRETER = /^((ba|z|da)?sh|python[\d.]*|node|tsx|ruby|perl|php|java|pwsh|powershell)$/;
const SCRIPT = /^\.\/[^:]*$|\.(sh|py|[cm]?[jt]s|rb)$|^(ba|z)?sh$/;
/** What follows one of these words or options may be a secret, however plain it looks. */
const LEADS_TO_SECRET =
  /(login|auth|tokens?|secrets?|pass(word|wd|phrase)?|key|unlock|config(ure)?|pin|otp|(add|create\w*)user|useradd)(:\[redacted\])?$/i;
/** A command with one of these names a secret, and doesn't give its value. */
const TAKES_NO_VALUE = /^(get|delete|rm|remove|describe|list|ls)\b/;
const OPTION = /^(--[a-z][a-z\d.-]*|--[a-z]+([A-Z][a-z]+)+|-[A-Za-z]{1,4}|-[A-Za-z]?\d{1,3}|--?)$/;
const BEFORE_NUMBER = /(port|time(out)?|limit|max|size|count|lines|number|pid|issue|pr|year)s?$/i;
const ADDRESS = /^([a-z][a-z\d+]*:\/\/|(?=localhost[:/]|[\w.-]+:\d+\/))(?:[^/]*@)?([^/?#]*)([^?#]*)(.*)$/s;

/** What is known of the simple command that is being read. */
interface Position {
  program?: string;
  kinds?: ArgumentKinds;
  previous: string;
  /** How many more words are sub-commands. */
  subcommands: number;
  /** The operands from here on are names. */
  takesNames?: boolean;
  /** The arguments from here on go to a project's own code. */
  isPassedOn?: boolean;
  /** A word such as `login` has been seen. */
  isSensitive?: boolean;
  takesNoValue?: boolean;
}

/** What else is known about a command. */
interface Context {
  /** The words that its error calls an unknown sub-command. */
  unknown?: string[];
  /** Set for a stop: the words of the rule's own text. */
  ruleWords?: Set<string>;
}

const start = (): Position => ({ previous: "", subcommands: 0 });

const isKept = (text: string) => isHarmless(text.replaceAll(MARK, "x"));

function pathShape(path: string): string {
  return path.replace(/[^/]+/g, (name) => (isName(name) || isKept(name) ? name : MARK));
}

/** The value itself if it is harmless, and otherwise as much of an address or a path as is. */
function valueShape(word: string, mayBeName: boolean): string {
  const value = unquoted(word);
  if (value === MARK || isKept(value)) return word;
  const quote = /^["']/.exec(word)?.[0] ?? "";
  const [, scheme, host = "", path = "", query] = (!/[\s"']/.test(value) && ADDRESS.exec(value)) || [];
  if (scheme !== undefined) return `${quote}${scheme}${pathShape(host + path)}${query && `?${MARK}`}${quote}`;
  if (mayBeName && isName(value)) return word;
  const isPath = /^[^\s"']+$/.test(value) && (mayBeName ? /\//.test(value) : /^(~|\.{1,2}|\/[a-z]+)\//.test(value));
  return isPath ? quote + pathShape(value.replace(/\?.*/, "")) + quote : MARK;
}

function optionShape(word: string, { program = "", kinds }: Position, { ruleWords }: Context): string {
  // With one dash, a long word is usually a short option with its value attached.
  const isLong = kinds?.singleDash || /^[A-Z][a-z]+-[A-Z]/.test(program) || isUsualSubcommand(word.slice(1));
  const isOption = OPTION.test(word) || (isLong && /^-[A-Za-z][A-Za-z\d.-]*$/.test(word)) || ruleWords?.has(word);
  return isOption && isName(word) ? word : `${/^-[A-Za-z]/.exec(word)?.[0] ?? ""}${MARK}`;
}

function programShape(word: string, at: Position, { ruleWords }: Context): string {
  const program = basename(unquoted(word));
  if (!WRAPPER.test(word)) {
    const kinds = argumentKindsOf(program);
    const isPassedOn = !kinds && (word.includes("/") || SCRIPT.test(program) || INTERPRETER.test(program));
    const subcommands = kinds?.subcommands ?? 0;
    Object.assign(at, { program, kinds, subcommands, isPassedOn, takesNames: kinds?.names === true });
  }
  return ruleWords ? word : valueShape(word, true);
}

/** Moves past an operand, and says whether its place shows that it is a sub-command or a name. */
function isInNamesPlace(word: string, at: Position): boolean {
  const { kinds, previous, program } = at;
  if (!kinds) return false;
  if (kinds.passesOn && at.subcommands > 0 && SCRIPT.test(word))
    Object.assign(at, { subcommands: 0, isPassedOn: true });
  const leadsToNames = kinds.names instanceof RegExp && kinds.names.test(word);
  const mayBeValue = /^-[^=]+$/.test(previous) && previous !== "--";
  const isSubcommand = at.subcommands > 0 && (!mayBeValue || leadsToNames || isUsualSubcommand(word));
  if (!isSubcommand) {
    if (mayBeValue && !kinds.beforeName?.test(previous)) return false;
    const isApiPath = /^(gh|glab)$/.test(program ?? "") && word.includes("/");
    return isApiPath || (!at.isPassedOn && (mayBeValue || Boolean(at.takesNames)));
  }
  if (kinds.beforeTask?.test(word)) return true;
  at.subcommands--;
  at.takesNames = leadsToNames;
  at.isPassedOn = kinds.passesOn && !at.takesNames;
  return !at.isSensitive;
}

function operandShape(word: string, at: Position, context: Context): string {
  const { program = "", previous, kinds } = at;
  const { unknown, ruleWords } = context;
  if (
    (kinds?.runsScripts && (SCRIPT.test(word) || previous === "--")) ||
    (/^python/.test(program) && previous === "-m")
  )
    return programShape(word, at, context);
  const mayBeName = isInNamesPlace(word, at);
  const mayBeSecret = (at.isSensitive || /^-p$/i.test(previous)) && !at.takesNames && !at.takesNoValue;
  if (ruleWords) {
    const isCode = /^-\w*[ce]$/.test(previous) && INTERPRETER.test(program);
    const isLine = SHELL.test(program) && /^(["']).*\s/s.test(word) && (isCode || !INTERPRETER.test(program));
    if (isLine) return word.replace(/(?<=^["']).*?(?=["']?$)/s, (line) => shapeIn(line, context));
    const isPath = word.includes("/") && isName(word) && !mayBeSecret;
    if (isCode || isPath || ruleWords.has(unquoted(word)) || (kinds && !at.isPassedOn && !mayBeSecret)) return word;
  }
  if (mayBeName && program === "git" && /^[\da-f]{7,40}$/.test(word)) return word;
  // A longer number may be a PIN.
  if (/^\d{4,}$/.test(word) && (mayBeSecret || !kinds || at.isPassedOn) && !BEFORE_NUMBER.test(previous)) return MARK;
  const isMistyped = unknown?.includes(word) && !at.isPassedOn && !mayBeSecret;
  return isUsualSubcommand(word) ? word : valueShape(word, mayBeName || Boolean(isMistyped));
}

function wordShape(word: string, at: Position, context: Context): string {
  const [, name, value = ""] = /^(-{0,2}[A-Za-z_][\w.-]*)=(.*)$/s.exec(word) ?? [];
  const isLabel =
    name && (/^[A-Z][A-Z\d_]*$/.test(name) ? name.length < 8 || name.includes("_") || isName(name) : isName(name));
  const isShown = context.ruleWords && at.kinds && !at.isPassedOn && !at.isSensitive;
  if (isLabel)
    return (isShown && name.startsWith("-")) || context.ruleWords?.has(word)
      ? word
      : `${name}=${valueShape(value, false)}`;
  if (word === "--" && at.kinds?.passesOn) at.isPassedOn = true;
  if (/[<>]/.test(at.previous) && !/^["']/.test(at.previous)) return valueShape(word, at.previous !== "<<<");
  const startsProgram = at.kinds?.beforeProgram?.test(word) && (at.subcommands > 0 || word.startsWith("-"));
  if (startsProgram) {
    Object.assign(at, start(), { program: undefined, kinds: undefined });
    return word;
  }
  if (word.startsWith("-")) return isShown && word.startsWith("--") ? word : optionShape(word, at, context);
  const isProgram = at.program === undefined && !(isHarmless(word) && /^\d/.test(word));
  return isProgram ? programShape(word, at, context) : operandShape(word, at, context);
}

function shapeIn(line: string, context: Context): string {
  let at = start();
  /** The commands that a substitution or a group has interrupted, each with the token that will resume it. */
  const outer: [end: string, at: Position][] = [];
  return line.replace(TOKEN, (token, continuation?: string, redirect?: string, separator?: string, offset = 0) => {
    if (separator) {
      const resumed = outer.at(-1)?.[0] === separator ? outer.pop()?.[1] : undefined;
      if (!resumed && /[(`]/.test(separator)) outer.push([separator === "`" ? "`" : ")", at]);
      at = resumed ? { ...resumed, program: resumed.program ?? (resumed.previous ? undefined : "") } : start();
      // What a substitution prints is a value of the outer command.
      if (!resumed && /^(echo|printf) /.test(line.slice(offset + token.length))) at.isSensitive = outer.length > 0;
    }
    if (separator || continuation) return token;
    const shape = redirect ?? wordShape(token, at, context);
    at.previous = token;
    at.isSensitive ||= LEADS_TO_SECRET.test(token) && !token.includes("/");
    at.takesNoValue ||= TAKES_NO_VALUE.test(token);
    return shape;
  });
}

const concealed = (command: string) =>
  conceal(command.includes("<<") ? command.replace(HERE_DOCUMENT, "$1$3") : command);

/** One unknown word may be an answer that was typed at a password prompt. */
function isLoneWord(command: string): boolean {
  const word = command.trim();
  return /^[^\s=/]+$/.test(word) && !argumentKindsOf(word) && !isUsualSubcommand(word) && !isHarmless(word);
}

/**
 * What is stored of a command that merely ran: its programs, sub-commands, operators and the names of its options and
 * variables. A value stays only if it is known to be harmless. `error` is what the command printed, if it failed.
 * @example shapeOf("python seed.py --db swordfish --port 80") // "python seed.py --db [redacted] --port 80"
 */
export function shapeOf(command: string, error = ""): string {
  if (isLoneWord(command)) return MARK;
  return shapeIn(concealed(command), { unknown: unknownSubcommandsIn(error) });
}

/**
 * What is stored of a command that was stopped. A well-known program keeps its words, except where a secret goes. Any
 * other keeps its shape, and the words that `rule`, the rule's own text, has too.
 * @example shapeOfStop("./rotate.sh swordfish && rm -rf orders") // "./rotate.sh [redacted] && rm -rf orders"
 */
export function shapeOfStop(command: string, rule = ""): string {
  const ruleWords = new Set(rule.split(/[\s`"',;]+/).flatMap((word) => [word, word.replace(/[.:]$/, "")]));
  if (isName(command) && isLoneWord(command) && !ruleWords.has(command)) return MARK;
  return shapeIn(concealed(command), { ruleWords });
}
