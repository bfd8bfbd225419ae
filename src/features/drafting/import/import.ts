import { existsSync, statSync } from "node:fs";
import { join, posix } from "node:path";
import { messageOf } from "../../../core/errors.ts";
import { cached } from "../../../core/memo.ts";
import type { Constraint, Problem } from "../../../core/rule/constraint.ts";
import { inGroups } from "../../../enforce/time-limit.ts";
import { readText } from "../../../files/text.ts";
import { problemsOf } from "../../../project/problems.ts";
import type { Project } from "../../../project/project.ts";
import type { AuditProgress } from "../../audit/audit.ts";
import { type Drafted, drafted } from "../add.ts";
import { draftOf, previewDraft, saveDraft } from "../drafts.ts";
import type { Interpretation } from "../proposal.ts";
import { type ProposalOptions, propose } from "../propose.ts";
import { readHookify } from "./from-hookify.ts";
import { parseHookify } from "./hookify.ts";
import { folderOf, HOOKIFY, instructionFiles } from "./instruction-files.ts";
import { type Passage, parseInstructions } from "./instructions.ts";
import { type InstructionSource, quoteOf, type Stale, sourceOf, sourceText, staleOf } from "./sources.ts";

export interface ImportOptions {
  /** Ask the configured model about the orders that the built-in proposer leaves. */
  model?: boolean;
  /** Give the account, and write nothing. */
  dryRun?: boolean;
  onProgress?: (progress: AuditProgress) => void;
}

/** What became of one line. `skipped` is for what isn't prose, such as a code block. */
export type ImportedLine = InstructionSource &
  Omit<Drafted, "status"> & {
    status: Drafted["status"] | "skipped";
    /** The line with the heading that gives its meaning, if it needs one. */
    quote?: string;
  };

export interface ImportReport {
  files: string[];
  lines: ImportedLine[];
  /** Rules whose line has changed or gone. They stay as they are. */
  stale: Stale[];
  problems: Problem[];
}

type Entry = Passage & ProposalOptions & { file: string; reading?: Interpretation };

const MOST_BYTES = 1_000_000;
const MODEL = {
  lines: 100,
  atOnce: 4,
  cue: /\b(never|not|no|avoid|always|must|should|only|before|after|use|keep|ask|prefer|run)\b|n.t\b|[^\0-\x7f]{3}/i,
};
/** As in CLAUDE.md's `@docs/rules.md`. */
const INCLUDE = /^(?:see |read )?@([\w./-]+\.md)\b/i;

function entriesOf(root: string, file: string, folder: string): Entry[] {
  const path = join(root, file);
  if (statSync(path).size > MOST_BYTES) throw new Error("it is larger than 1 MB");
  const text = readText(path);
  const hookify = HOOKIFY.test(file) ? parseHookify(text) : undefined;
  if (hookify) {
    const tests = hookify.conditions.map(({ field, operator, pattern }) => `${field} ${operator} ${pattern}`);
    const does = hookify.enabled ? (hookify.blocks ? "block" : "warn") : "disabled";
    return [
      {
        file,
        line: 1,
        text: `${hookify.name}: ${does} if ${tests.join(" and ")}`,
        leads: [],
        reading: readHookify(hookify),
      },
    ];
  }
  const { passages, globs } = parseInstructions(text);
  return passages.map((passage) => ({ ...passage, file, folder, globs }));
}

function readFiles(root: string, first: string[]): { files: string[]; entries: Entry[]; problems: Problem[] } {
  const folders = new Map(first.map((file) => [file, folderOf(file)]));
  const all: Entry[][] = [];
  const problems: Problem[] = [];
  for (const [file, folder] of folders) {
    try {
      all.push(entriesOf(root, file, folder));
    } catch (error) {
      problems.push({
        file,
        message: `can't be read: ${error instanceof TypeError ? "it isn't UTF-8 text. Save it as UTF-8" : messageOf(error)}.`,
      });
      continue;
    }
    for (const { text, block } of all.at(-1) ?? []) {
      const name = block ? undefined : INCLUDE.exec(text)?.[1];
      const included = name && posix.join(posix.dirname(file), name);
      if (included && !included.startsWith("..") && !folders.has(included) && existsSync(join(root, included)))
        folders.set(included, folder);
    }
  }
  return { files: [...folders.keys()], entries: all.flat(), problems };
}

async function askModel(
  project: Project,
  entries: Entry[],
  lines: ImportedLine[],
  save: typeof saveDraft,
  { onProgress }: ImportOptions,
): Promise<void> {
  const { proposeByModel } = await import("../model-proposer.ts");
  const open = lines
    .flatMap((line, index) =>
      line.status === "judge" || (line.status === "guidance" && MODEL.cue.test(line.text))
        ? { line, entry: entries[index] as Entry }
        : [],
    )
    .filter(({ entry }) => !entry.reading);
  for (const { line } of open.splice(MODEL.lines))
    line.why = `the model is asked about at most ${MODEL.lines} lines in one run`;
  const total = open.length;
  const lane = async () => {
    for (let next = open.shift(); next; next = open.shift()) {
      onProgress?.({ done: total - open.length - 1, total, running: ["asking the model"] });
      const { line, entry } = next;
      const reading = await proposeByModel(project, entry.text, entry).catch(
        (error): Interpretation => ({ kind: line.status === "judge" ? "judge" : "guidance", why: messageOf(error) }),
      );
      Object.assign(line, await drafted(project, reading, { source: sourceText(entry) }, save));
    }
  };
  await Promise.all(Array.from({ length: MODEL.atOnce }, lane));
}

/** Drafts a rule for each instruction that can be checked, and accounts for every line. Nothing in the files is run. */
export async function importInstructions(
  project: Project,
  typed: string[],
  options: ImportOptions,
): Promise<ImportReport> {
  const { root } = project;
  const { files, entries, problems } = readFiles(root, await instructionFiles(project, typed));
  const save = options.dryRun ? previewDraft : saveDraft;
  const sourced = project.rules.own.constraints.flatMap((rule) =>
    sourceOf(rule) ? { rule, source: sourceOf(rule) as InstructionSource } : [],
  );
  const earlier = new Map<string, Constraint[]>();
  for (const { rule, source } of sourced) cached(earlier, `${source.file}\0${source.text}`, () => []).push(rule);
  const kept = new Set<Constraint>();
  const account = async (entry: Entry): Promise<ImportedLine> => {
    const { file, line, text, block } = entry;
    if (block) return { file, line, text, status: "skipped", drafts: [], why: block };
    const reading = entry.reading ?? (await propose(project, text, entry));
    // A rule that came from this line stands for it, however a person has edited the rule since.
    const quote = (reading.kind === "checkable" && reading.quote) || text;
    const rules = earlier.size > 0 ? earlier.get(`${file}\0${quoteOf(quote)}`) : undefined;
    for (const rule of rules ?? []) kept.add(rule);
    const partly = reading.kind === "checkable" && reading.partly;
    const outcome: Drafted = rules
      ? { status: "drafted", drafts: rules.map((rule) => draftOf(project, rule, true)), partly }
      : await drafted(
          project,
          reading,
          reading.kind === "checkable" ? { source: sourceText({ ...entry, text: quote }) } : {},
          save,
        );
    return { file, line, text, ...(quote !== text && { quote }), ...outcome };
  };
  const lines = await inGroups(entries, account, 256);
  if (options.model) await askModel(project, entries, lines, save, options);

  const isRead = (file: string) =>
    files.includes(file)
      ? !problems.some((each) => each.file === file)
      : typed.length === 0 && !existsSync(join(root, file));
  const stale = sourced
    .filter(({ rule, source }) => !kept.has(rule) && rule.state !== "retired" && isRead(source.file))
    .map(({ rule, source }) => {
      const others = lines
        .filter(({ file }) => file === source.file)
        .map((each) => ({ ...each, text: quoteOf(each.text) }));
      return staleOf(
        rule,
        source,
        others.filter(({ file, text }) => !earlier.has(`${file}\0${text}`)),
      );
    });
  return { files, lines, stale, problems: [...problems, ...problemsOf(project)] };
}
