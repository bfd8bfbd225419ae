import { InputError } from "../../../core/errors.ts";
import type { ImportedLine } from "../../../features/drafting/import/import.ts";
import type { Stale } from "../../../features/drafting/import/sources.ts";
import type { ImportOptions, ImportReport } from "../../../features/drafting/index.ts";
import { objectionLine } from "../backtest-text.ts";
import { type Common, count, define, print, type Register, warn } from "../command.ts";
import { canPrompt, withProgress } from "../terminal.ts";

type Options = Common & ImportOptions & { offline?: boolean; guide?: boolean };

const LABELS = { drafted: "enforceable", judge: "not drafted", guidance: "guidance only", skipped: "not read" };
const cut = (text: string, length: number) =>
  text.length > length ? `${text.slice(0, length - 1).toWellFormed()}…` : text;

function accountOf({ line, text, status, drafts, partly, why }: ImportedLine, { dryRun }: ImportOptions): string[] {
  const below = (note: string) => `${" ".repeat(22)}${note}`;
  const label =
    drafts.length > 0 && drafts.every(({ state }) => state === "retired")
      ? "retired"
      : drafts.some(({ state }) => state === "active")
        ? "enforced"
        : LABELS[status];
  return [
    `${String(line).padStart(5)}  ${label.padEnd(13)}  ${cut(text, 96)}`,
    ...drafts.flatMap((draft) => {
      const { id, state, existed, statement } = draft;
      const name = existed ? `${id} (${state})` : dryRun ? "a new draft" : `${id} (new draft)`;
      return [`${partly ? "in part, " : ""}by ${name}: ${statement}`, objectionLine(draft) ?? []].flat().map(below);
    }),
    ...(why ? [below(`(${why})`)] : []),
  ];
}

function staleLine({ id, state, file, was, now }: Stale): string {
  return `  ${id} (${state}): "${cut(was, 80)}" ${now ? `changed; ${file}:${now.line} is now "${cut(now.text, 80)}"` : `is gone from ${file}`}`;
}

function importSummary({ lines }: ImportReport): string {
  const number = (status: ImportedLine["status"]) => lines.filter((each) => each.status === status).length;
  return `${count(lines.length, "line")}: ${number("drafted")} enforceable, ${number("judge")} not drafted, ${number("guidance")} guidance only, ${number("skipped")} not read`;
}

function textOf(report: ImportReport, options: ImportOptions): string[] {
  const { files, lines, stale } = report;
  if (files.length + stale.length === 0)
    return ["No instruction file was found, such as CLAUDE.md or AGENTS.md. Name one: constraints import FILE"];
  const drafts = new Map(lines.flatMap((line) => line.drafts).map((draft) => [draft.id, draft]));
  const fresh = new Set(lines.flatMap((line) => line.drafts.filter(({ existed }) => !existed).map(({ id }) => id)));
  const caveat = [...drafts.values()].find(({ backtest }) => backtest)?.backtest?.history?.caveat;
  const waiting = [...drafts.values()].find(({ state }) => state === "draft");
  return [
    ...lines.flatMap((line, index) => [
      ...(line.file === lines[index - 1]?.file ? [] : [`${index > 0 ? "\n" : ""}${line.file}`]),
      ...accountOf(line, options),
    ]),
    ...(stale.length > 0
      ? ["", "Rules whose line changed or went. They stay as they are until you retire them:", ...stale.map(staleLine)]
      : []),
    "",
    `${importSummary(report)}. ${options.dryRun ? "Nothing was written" : `New drafts: ${fresh.size}`}.`,
    ...(caveat ? [caveat] : []),
    ...(waiting && !options.dryRun
      ? [`A draft enforces nothing until you activate it: constraints lifecycle ${waiting.id} active`]
      : []),
  ];
}

export const importFiles: Register = (parent, { engine }) => {
  define(parent, "import [files...]", "anyone", "draft rules from CLAUDE.md, AGENTS.md and other instruction files", [
    "import",
    "import docs/CONTRIBUTING.md --dry-run",
    "import --model",
    "import --offline",
  ])
    .option("--model", "have your agent or model draft, without asking first")
    .option("--offline", "use only the built-in proposer, and ask nothing")
    .option("--guide", "print how an agent drafts the rules itself")
    .option("--dry-run", "report on each line, and write nothing")
    .action(async (files: string[], options: Options) => {
      if (options.guide) {
        const guide = await engine.drafting.guide();
        return print(options, { guide }, () => [guide]);
      }
      if (options.model && options.offline) throw new InputError("Give either --model or --offline, not both.");
      const prompts = canPrompt(options) && !options.offline ? await import("../import-prompts.ts") : undefined;
      const report = prompts
        ? await prompts.askAndImport(engine, files, options)
        : await withProgress((onProgress) => engine.drafting.import(files, { ...options, onProgress }));
      print(options, report, () => textOf(report, options));
      if (!options.json) warn(report.problems);
      if (report.problems.some(({ file }) => report.files.includes(file))) process.exitCode = 2;
      if (!options.dryRun) await prompts?.reviewDrafts(engine, report);
    });
};
