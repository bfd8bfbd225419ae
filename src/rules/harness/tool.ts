/**
 * The content of a Tool field. Unclear text counts as prose unless it is in backticks. `unread` is prose in a list of
 * commands.
 */
export type Tool =
  | { kind: "commands"; commands: string[]; unread?: string }
  | { kind: "workflow"; path: string }
  | { kind: "prose" | "none" };

const words = (list: string) => new Set(list.split(" "));

/** English linking words, which a command has only inside quotes. */
const JOINERS = words(
  "a an the in on at of or and via with from by to for against between is are that which when if using sure + plus per",
);
/** What people call a check when they describe it. */
const NOUNS = words(
  "tool tools hook hooks workflow agent review reviewer reviewers comparison inspection rule rules plugin job script " +
    "action pipeline gate checklist suite protection manual manually human custom linter formatter scanner compiler " +
    "dependabot renovate codeowners see compare config configuration",
);
/** Program names that often also start a description. */
const AMBIGUOUS = words("test file find date type time read check ci");
const NEED_ARGUMENTS = words("bash sh node python python3 grep git npm npx");
const TASK_RUNNERS = words("npm pnpm yarn bun make just task rake");
/** Programs whose arguments are often plain words. */
const RUNNERS = words(
  "npx bunx deno node go cargo uv uvx poetry pipenv hatch pdm python python3 bundle " +
    "mix mvn gradle sbt dotnet composer php swift dart flutter zig docker git gh bazel terraform bash sh echo exit " +
    "pre-commit lefthook mise nx turbo ruff black mypy pytest eslint biome constraints",
);

const NONE =
  /^$|^(none|tbd|todo|n\/?a|not yet|pending)\b(?![-./])|^[-\u2013\u2014?]+$|^(<[^>]*>|\[[^\] ][^\]]*\]|\{\{.*\}\})$/i;
const AGENT = /^harness-(enforcer|gc)\b|^agent\b/i;
const DOCUMENT = /^\S+\.(ya?ml|jsonc?|toml|md|xml|ini|cfg)$/i;
const WORKFLOW = /^`?((?:\.\/)?\.github\/workflows\/[\w.-]+\.ya?ml)/;
const PLACEHOLDER = /(^|\s)<[a-z][\w -]*\w>|\{\{[A-Z_]+\}\}/;
const OPERATOR = /&&|\|\|?|\$[({]|\d?>[&/>]|; *(do|then)\b/;
const FENCED = /^(`{3,}|~{3,})[^`\n]*\n([\s\S]*?)\n\s*\1/;
const SPAN = /^(`+)(?!`)(.+?)(?<!`)\1(?!`)/;
const AND =
  /^\s*(?:\([^()]*\))?\s*(?:[,;]?\s*(?:and then|and also|and|then|plus|as well as|followed by|\+|&&)|[,;])\s*(?=`)/;
const REMARK = /(?<!\s)\s+(\([A-Za-z][^|&]*\)\.?|[\u2013\u2014]\s.*)$/;

const unquoted = (text: string) => text.replace(/"(?:\\.|[^"\\])*"|'[^']*'/g, (quoted) => "_".repeat(quoted.length));

function couldRun(command: string): boolean {
  const [program = ""] = command.split(" ");
  return !(NONE.test(command) || AGENT.test(command) || DOCUMENT.test(program) || PLACEHOLDER.test(unquoted(command)));
}

/** With no option or operator to go by, "npm test" must be told from "test coverage", which would exit with 0. */
function isPlainCommand(program: string, args: string[]): boolean {
  const last = args.at(-1)?.toLowerCase();
  if (last === undefined) return !NOUNS.has(program) && !AMBIGUOUS.has(program) && !NEED_ARGUMENTS.has(program);
  if (args.at(-2) === "run" || (args.length === 1 && TASK_RUNNERS.has(program))) return true;
  if (RUNNERS.has(program) || TASK_RUNNERS.has(program)) return !NOUNS.has(last);
  if (AMBIGUOUS.has(program) || [program, ...args].some((word) => NOUNS.has(word.toLowerCase()))) return false;
  return args.filter((word) => /^[a-z-]+$/i.test(word)).length <= 1;
}

function readsAsCommand(text: string): boolean {
  const bare = unquoted(text);
  const all = bare.split(/\s+/).filter((word) => !/^(!|[A-Z_][A-Z_\d]*=.*)$/.test(word));
  const [program = "", ...args] = all;
  const isPath = /^[\w.~$"{}/-]*\/[\w.-]+$/.test(program) && program !== "CI/CD";
  if (bare.includes("`") || !(isPath || /^\(?[a-z_][\w.+-]*;?$|^Rscript$|^[[({]+$/.test(program))) return false;
  if (OPERATOR.test(bare)) return true;
  if (/[(),%](\s|$)|[a-z]\.$|\s[<>]=? ?\d/.test(bare.replace(/\\[()]/g, ""))) return false;
  if (args.some((word, index) => JOINERS.has(word) && !/^(-.*|\{\})$/.test(args[index - 1] ?? ""))) return false;
  return isPath || args.some((word) => /^--?\w/.test(word)) || isPlainCommand(program, args);
}

/** Commands in backticks, at the start or after a word or two that introduce them. */
function quotedCommands(text: string): string[] {
  let rest = text.replace(
    /^(?:runs?:? |[\w -]{1,30}(?:: | \(| [\u2013\u2014] | via )(?=`\S+ [^`]*`\)?\.?$))(?=`)/i,
    "",
  );
  const commands: string[] = [];
  for (let span = SPAN.exec(rest); span; span = SPAN.exec(rest)) {
    const command = (span[2] ?? "").trim();
    rest = rest.slice(span[0].length);
    // In "`no-console` rule of ESLint", the backticks hold a name.
    const isName = !/[ /]/.test(command) && /^ (?!and\b|then\b)\w/.test(rest);
    if (isName || !couldRun(command)) break;
    commands.push(command);
    if (!AND.test(rest)) break;
    rest = rest.replace(AND, "");
  }
  return commands;
}

/** Bash reports only a script's last command, and `set -e` passes over a line that starts with `!`. */
function failingEarly(script: string): string {
  const lines = script.trimEnd().split("\n");
  const isNegated = (line: string) => /^! [^'"`#<(]*[\w./*]$/.test(unquoted(line));
  return lines.length === 1
    ? script
    : ["set -e", ...lines.map((line) => (isNegated(line) ? `${line} || exit 1` : line))].join("\n");
}

const itemsOf = (value: string) =>
  /^[-*+] /.test(value)
    ? value
        .split(/^\s*[-*+] /m)
        .slice(1)
        .map((item) => item.trim())
    : [];

function commandsOf(value: string): string[] {
  const script = FENCED.exec(value)?.[2];
  if (script !== undefined) {
    const indent = /^[ \t]*/.exec(script)?.[0] ?? "";
    return [failingEarly(script.replace(new RegExp(`^${indent}`, "gm"), ""))];
  }
  const items = itemsOf(value);
  if (items.length > 0) return items.flatMap(commandsOf);
  const text = value.replace(/`\n\s*`/g, "`; `").replace(/(?: \\)?(?<!\s)\s*\n\s*/g, " ");
  const quoted = quotedCommands(text);
  const bare = text.slice(0, REMARK.exec(unquoted(text))?.index);
  return quoted.length > 0 ? quoted : couldRun(bare) && readsAsCommand(bare) ? [bare] : [];
}

export function toolOf(value: string): Tool {
  const commands = commandsOf(value);
  const unread = itemsOf(value).find((item) => commandsOf(item).length === 0);
  if (commands.length > 0) return { kind: "commands", commands, unread };
  const path = WORKFLOW.exec(value.replace(/^[-*+] /, ""))?.[1];
  if (path) return { kind: "workflow", path };
  return { kind: NONE.test(value.replaceAll("`", "")) ? "none" : "prose" };
}

/** A command as a Tool field that reads back as that command. */
export function toolText(command: string): string {
  const ticks = "`".repeat(Math.max(0, ...(command.match(/`+/g) ?? []).map((run) => run.length)) + 1);
  const space = ticks.length > 1 ? " " : "";
  return ticks + space + command + space + ticks;
}
