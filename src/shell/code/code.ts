import type { Replacement } from "../../core/action.ts";
import type { Call } from "../call.ts";
import { FUNCTIONS, type Language, METHODS, type Operation } from "./languages.ts";
import { ProgramText, splitTopLevel } from "./source.ts";

/** One thing that a program in another language does with a literal path or command. */
export interface CodeOperation {
  operation: Exclude<Operation, "open">;
  /** The path or the command line; a list is a command's words. */
  subject: string | (string | undefined)[];
  /** The destination of a move or copy, or the text written. */
  object?: string;
  /** What the program replaces in the text that it writes. */
  replacements?: Replacement[];
}

const CLUE =
  /open|[rR]ead|[wW]rite|append|unlink|remove|rename|replace|rm|move|copy|cp|mv|system|subprocess|check_|exec|spawn|touch|delete|contents|dotenv|`/;

/** The path of `Path("a").write_text(…)` or `(root / "a").unlink()`, or the variable of `p.unlink()`. */
function receiver(source: ProgramText, callee: string, index: number): string | undefined {
  if (callee[0] !== ".") return callee.slice(0, callee.lastIndexOf("."));
  return /[\w.]*\((?:[^()]|\([^()]*\))*\)(?:\.\w+\(\))?$/.exec(source.before(index).slice(-120))?.[0];
}

function stepAt(source: ProgramText, callee: string, index: number): CodeOperation | undefined {
  const listed = FUNCTIONS.find(([name]) => name.test(callee))?.[1];
  const operation =
    listed ?? (callee.includes(".") ? METHODS.get(callee.slice(callee.lastIndexOf(".") + 1)) : undefined);
  if (!operation) return undefined;
  const [statement = ""] = splitTopLevel(source.after(index + callee.length).replace(/^\s*\(?/, ""), ";");
  const args = splitTopLevel(statement, ",").map((arg) => splitTopLevel(arg, "\n")[0] ?? "");
  const [first, second] = listed ? args : [receiver(source, callee, index), ...args];
  const [subject, object] = [source.value(first, index), source.value(second, index)];
  if (operation === "run") {
    const rest =
      source.list(second, index) ??
      (object === undefined || second?.includes("=")
        ? undefined
        : args.slice(1).map((arg) => source.value(arg, index)));
    const command = source.list(first, index) ?? (rest && subject !== undefined ? [subject, ...rest] : subject);
    return command === undefined ? undefined : { operation, subject: command };
  }
  if (operation === "open" && source.language === "perl") return perlOpen(object, source.value(args[2], index));
  if (subject === undefined) return undefined;
  if (operation !== "open") return { operation, subject, object };
  const positional = second?.includes("=") ? undefined : second;
  const mode = source.value(args.find((arg) => arg.startsWith("mode=")) ?? positional, index);
  return { operation: operationOfMode(mode ?? "r"), subject };
}

/** Perl's `open` takes a handle, then the mode and the path, apart or in one string. */
function perlOpen(first = "", second = ""): CodeOperation | undefined {
  const [, mode = "", rest = ""] = /^\s*([+<>]*)(?::\S+)?(.*)$/s.exec(first) ?? [];
  const subject = rest.trim() || second;
  if (!subject || /[|&]/.test(first)) return undefined;
  return { operation: mode === ">>" ? "append" : /[>+]/.test(mode) ? "write" : "read", subject };
}

function operationOfMode(mode: string): CodeOperation["operation"] {
  if (mode.includes("a")) return "append";
  return /[wx+]/.test(mode) ? "write" : "read";
}

function callsOf(source: ProgramText, method: RegExp): (string | undefined)[][] {
  return [...source.skeleton.matchAll(method)].map(({ index, 0: head }) =>
    splitTopLevel(source.after(index + head.length), ",").map((arg) => source.value(arg, index)),
  );
}

/** Finds the file operations and commands whose arguments are literals. All else in the program is ignored. */
export function stepsOf(code: string, language: Language, home: string): CodeOperation[] {
  if (!CLUE.test(code)) return [];
  const source = new ProgramText(code, language, home);
  const calls = source.skeleton.matchAll(/(?<![\w.])\.?[A-Za-z_][\w.]*(?=\s*\(| +"|(?<=open) +[\w$])/g);
  const found = [...calls].flatMap(({ 0: callee, index }) => stepAt(source, callee, index) ?? []);
  // Once the program changes directory, its relative paths mean something else.
  const steps = /\bchdir\b/.test(source.skeleton) ? found.filter(({ subject }) => subject[0] === "/") : found;
  const writes = steps.filter(
    ({ operation, object }) => (operation === "write" || operation === "append") && object === undefined,
  );
  const [only] = writes;
  if (only && writes.every(({ subject }) => subject === only.subject)) {
    const written = callsOf(source, /(?<!std(?:out|err))\.write\(/g).map(([text]) => ({ old: "", new: text ?? "" }));
    const replaced = callsOf(source, /(?:(?<!\bos)\.replace(?:All)?|\bre\.sub)\(/g).map(([old, next]) => ({
      old: old ?? "",
      new: next ?? "",
      all: true,
    }));
    only.replacements = [...written, ...replaced].filter((each) => each.old || each.new);
  }
  return [...steps, ...source.backticks.map((subject): CodeOperation => ({ operation: "run", subject }))];
}

export function applyCode(call: Call, steps: CodeOperation[]): void {
  const { files, line } = call;
  for (const { operation, subject, object, replacements } of steps) {
    if (typeof subject !== "string")
      call.exec(
        subject.map((word) => word ?? line.holes.make("…")),
        { stdin: undefined },
      );
    else if (operation === "run") call.shell(subject, { stdin: undefined });
    else if (operation === "read") files.read(subject);
    else if (operation === "delete" || operation === "delete-tree")
      files.remove(subject, { recursive: operation === "delete-tree" });
    else if (operation === "move" || operation === "copy")
      files.transfer([subject], object ?? line.holes.make("…"), { move: operation === "move" });
    else if (!replacements?.length) files.write(subject, { text: object, append: operation === "append" });
    else if (replacements.some(({ old }) => old))
      files.write(subject, { inPlace: { kind: "replacements", replacements } });
    else files.write(subject, { text: replacements.map((each) => each.new).join(""), append: operation === "append" });
  }
}
