import { basename } from "../paths.ts";
import { conceal, unquoted } from "./conceal.ts";
import { isHarmless, isName } from "./harmless.ts";
import { MARK } from "./redact.ts";

// This splits words without the shell parser, because it runs after every command and must also take cut-off lines.

const TOKEN =
  /(\d?(?:>>?&?|<<?<?-?)|&>)|([;&|()`\n\u23ce]|\$\()|(?:"(?:[^"\\]|\\.)*"?|'[^']*'?|\\.|\$(?!\()|[^\s;&|()`<>"'\\$\u23ce])+/gs;
const HERE_DOCUMENT =
  /((?<!<)<<-? ?['"\\]?([a-z_]\w{0,40})\b[^\n\u23ce]{0,500}(?:\n|\u23ce ))(?:.*?(?<=\n|\u23ce )\t*(\2)(?!\S)|.*)/gis;
/** The word after one of these is a program again. */
const WRAPPER =
  /^(sudo|env|time|timeout|nohup|nice|exec|command|xargs|npx|bunx|uvx|if|then|elif|else|do|while|until|[!{])$/;
/** Programs whose arguments name files, branches, packages, scripts and tests. */
const TAKES_NAMES =
  /^(git|npm|pnpm|yarn|bun|pip3?|uv|poetry|cargo|go|make|just|mise|task|nx|turbo|mvnw?|gradlew?|dotnet|bundle|rake|composer|brew|apt(-get)?|pytest|jest|vitest|mocha|tox|tsc|eslint|prettier|biome|ruff|mypy|cd|ls|cat|head|tail|wc|find|tree|rm|cp|mv|mkdir|touch|chmod|which|diff)$/;
/** Programs with several levels of sub-commands. Any other may have one. */
const HAS_SUBCOMMANDS =
  /^(gh|glab|docker|podman|docker-compose|kubectl|helm|terraform|aws|gcloud|az|constraints|vercel|fly|wrangler|supabase|prisma)$/;
/** Those programs hand other options on to a project's own scripts, so only these are known to be followed by a name. */
const BEFORE_NAME = /^--(filter|workspace|package|project|group|features|bin|test|dev|save-dev|global|frozen|silent)$/;
/** After one of those programs, the word that follows is a script or a program. */
const RUNS = /^(run|exec|dlx)$/;
const TAKES_TEXT = /^(echo|printf)$/;
/** What follows one of these words or options may be a secret, however plain it looks. */
const LEADS_TO_SECRET = /(login|auth|token|secret|pass(word|wd|phrase)?|key|unlock|config|pin|otp)$/i;
const OPTION = /^(--?[a-z][a-z\d.-]*|-[A-Za-z]{1,4}|-[A-Z][a-z]+|-[A-Za-z]?\d{1,3}|--?)$/;
const ADDRESS = /^([a-z][a-z\d+]*:\/\/|(?=localhost[:/]|[\w.-]+:\d+\/))(?:[^/]*@)?([^/?#]*)([^?#]*)(.*)$/s;

/** What is known of the simple command that is being read. */
interface Position {
  program?: string;
  previous: string;
  /** How many more words may be sub-commands. */
  subcommands: number;
  /** A word such as `login` has been seen. */
  isSensitive?: boolean;
}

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

function optionShape(word: string): string {
  if (OPTION.test(word) && isName(word)) return word;
  return /^--[a-z]+([A-Z][a-z]+)+$/.test(word) ? word : `${/^-[A-Za-z]/.exec(word)?.[0] ?? ""}${MARK}`;
}

function operandShape(word: string, at: Position): string {
  const { program = "", previous } = at;
  const isSubcommand = at.subcommands-- > 0 && /^[a-z][a-z:_-]*$|^[a-z]{1,2}\d$/.test(word);
  const namesCode = /^python/.test(program) && previous === "-m";
  const isApiPath = /^(gh|glab)$/.test(program) && word.includes("/");
  const isCommit = program === "git" && /^[\da-f]{7,40}$/.test(word);
  const isOptionValue = program !== "git" && previous.startsWith("--") && !BEFORE_NAME.test(previous);
  const takesNames = TAKES_NAMES.test(program) && !at.isSensitive && !isOptionValue;
  if (takesNames && program !== "git" && RUNS.test(word)) at.program = undefined;
  if (isCommit && takesNames) return word;
  // After a word such as `login`, a longer number may be a PIN.
  if (/^\d{4,}$/.test(word) && at.isSensitive) return MARK;
  return valueShape(word, takesNames || namesCode || isApiPath || (isSubcommand && !LEADS_TO_SECRET.test(previous)));
}

function wordShape(word: string, at: Position): string {
  const [, name, value = ""] = /^(-{0,2}[A-Za-z_][\w.-]*)=(.*)$/s.exec(word) ?? [];
  const isLabel =
    name && (/^[A-Z][A-Z\d_]*$/.test(name) ? name.length < 8 || name.includes("_") || isName(name) : isName(name));
  if (isLabel) return `${name}=${valueShape(value, false)}`;
  if (word.startsWith("-")) {
    at.subcommands = 0;
    return optionShape(word);
  }
  if (at.program !== undefined || /[<>]/.test(at.previous) || (isHarmless(word) && /^\d/.test(word)))
    return /[<>]/.test(at.previous) ? valueShape(word, at.previous !== "<<<") : operandShape(word, at);
  const program = basename(unquoted(word));
  if (!WRAPPER.test(word)) at.program = program;
  at.subcommands = HAS_SUBCOMMANDS.test(program) ? 3 : TAKES_TEXT.test(program) ? 0 : 1;
  return valueShape(word, true);
}

/**
 * What is stored of a command that merely ran: its programs, sub-commands, operators and the names of its options and
 * variables. A value stays only if it is known to be harmless.
 * @example shapeOf("python seed.py --db swordfish --port 80") // "python seed.py --db [redacted] --port 80"
 */
export function shapeOf(command: string): string {
  let at: Position = { previous: "", subcommands: 0 };
  const line = conceal(command.includes("<<") ? command.replace(HERE_DOCUMENT, "$1$3") : command);
  return line.replace(TOKEN, (token, redirect?: string, separator?: string) => {
    if (separator) at = { previous: "", subcommands: 0 };
    if (separator || token === "\\\n") return token;
    const shape = redirect ?? wordShape(token, at);
    at.previous = token;
    at.isSensitive ||= LEADS_TO_SECRET.test(token) && !token.includes("/");
    return shape;
  });
}
