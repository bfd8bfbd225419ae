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
import { type Drafted, draftAll, type Reading } from "../add.ts";
import type { InstructionFile } from "../agent/agent-drafter.ts";
import { draftOf } from "../drafts.ts";
import type { Interpretation } from "../proposal.ts";
import { type ProposalOptions, propose } from "../propose.ts";
import { readHookify } from "./from-hookify.ts";
import { parseHookify } from "./hookify.ts";
import { folderOf, HOOKIFY, instructionFiles } from "./instruction-files.ts";
import { type Passage, parseInstructions } from "./instructions.ts";
import {
  type InstructionSource,
  quoteOf,
  type Stale,
  sourceOf,
  sourceText,
  staleOf,
  withWholeInstruction,
} from "./sources.ts";

export interface ImportOptions {
  /** Have the person's agent, or the model in their config, draft in place of the built-in proposer. */
  model?: boolean;
  /** Report on each line, and write nothing. */
  dryRun?: boolean;
  onProgress?: (progress: AuditProgress) => void;
}

/** The result for one line. `skipped` is for what isn't prose, such as a code block. */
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

/** What an import by the person's agent would do. */
export interface ImportPlan {
  /** The instruction files that would be sent. */
  files: string[];
  /** The agent or model, as the person knows it. */
  model?: string;
  /** Why there is none. */
  problem?: string;
}

type Entry = Passage & ProposalOptions & { file: string; reading?: Interpretation };

const MOST_BYTES = 1_000_000;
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

/** The agent's result for each entry that its answer mentions. A rule belongs to the entry that its line is in. */
async function readByAgent(project: Project, entries: Entry[], options: ImportOptions) {
  const prose = entries.filter(({ reading }) => !reading);
  const files = [...new Map(prose.map(({ file, folder = "" }) => [file, folder]))].map(
    ([file, folder]): InstructionFile => ({ file, folder, text: readText(join(project.root, file)) }),
  );
  const results = await (await import("../agent/agent-drafter.ts")).draftByAgent(project, files, options);
  const readings = new Map<Entry, Interpretation>();
  for (const { file, line, proposal, kind = "guidance", why } of results) {
    const inFile = prose.filter((each) => each.file === file);
    const entry = inFile.findLast((each) => each.line <= line) ?? (inFile[0] as Entry);
    const earlier = readings.get(entry);
    const proposals = [...(earlier?.kind === "checkable" ? earlier.proposals : []), ...(proposal ? [proposal] : [])];
    const partly = !proposal || (earlier !== undefined && (earlier.kind !== "checkable" || earlier.partly));
    readings.set(entry, proposals.length > 0 ? { kind: "checkable", proposals, partly } : { kind, why });
  }
  return readings;
}

/** The files that an import would read, and the agent or model that could draft from them. Nothing is run or sent. */
export async function planImport(project: Project, typed: string[]): Promise<ImportPlan> {
  const { entries } = readFiles(project.root, await instructionFiles(project, typed));
  const files = [...new Set(entries.filter(({ reading }) => !reading).map(({ file }) => file))];
  const { modelConfigOf, modelOf } = await import("../../../project/own-model.ts");
  try {
    return { files, model: (await modelOf(project, modelConfigOf(project))).label };
  } catch (error) {
    return { files, problem: messageOf(error) };
  }
}

/** Drafts a rule for each instruction that can be checked, and reports on every line. Nothing in the files is run. */
export async function importInstructions(
  project: Project,
  typed: string[],
  options: ImportOptions,
): Promise<ImportReport> {
  const { root } = project;
  const { files, entries, problems } = readFiles(root, await instructionFiles(project, typed));
  const linesOf = (file: string) => readText(join(root, file)).split(/\r\n?|\n/);
  const quotes = new Set(entries.map(({ file, text }) => `${file}\0${quoteOf(text)}`));
  const sourced = project.rules.own.constraints.flatMap((rule) => {
    const source = sourceOf(rule);
    if (!source) return [];
    const isWhole = quotes.has(`${source.file}\0${source.text}`);
    return { rule, source: isWhole ? source : withWholeInstruction(source, entries, linesOf) };
  });
  const earlier = new Map<string, Constraint[]>();
  for (const { rule, source } of sourced) cached(earlier, `${source.file}\0${source.text}`, () => []).push(rule);
  const byAgent = options.model ? await readByAgent(project, entries, options) : undefined;
  const read = async (entry: Entry) => {
    const { file, text, block } = entry;
    const offline: Interpretation = block
      ? { kind: "guidance", why: block }
      : (entry.reading ?? (await propose(project, text, entry)));
    const quote = (offline.kind === "checkable" && offline.quote) || text;
    // If a rule was already drafted from this line, keep it, even if a person has edited it since.
    const rules =
      earlier.size > 0
        ? [...new Set([quote, text])].flatMap((each) => earlier.get(`${file}\0${quoteOf(each)}`) ?? [])
        : [];
    const usual: Interpretation =
      rules.length > 0 || (byAgent && !block && !entry.reading) ? { kind: "guidance" } : offline;
    const reading = byAgent?.get(entry) ?? usual;
    const fields: Reading["fields"] =
      reading.kind === "checkable" ? { source: sourceText({ ...entry, text: quote }) } : {};
    // A hookify rule is in force already, with the response that its author chose.
    const keepsResponse = entry.reading !== undefined;
    return {
      entry,
      quote,
      rules,
      reading,
      fields,
      keepsResponse,
      partly: offline.kind === "checkable" && offline.partly,
    };
  };
  const readings = await inGroups(entries, read, 256);
  const outcomes = await draftAll(project, readings, options);
  const kept = new Set(readings.flatMap(({ rules }) => rules));
  const lines = readings.map(({ entry: { file, line, text, block }, quote, rules, partly }, at): ImportedLine => {
    const outcome = outcomes[at] as Drafted;
    const place = { file, line, text, ...(quote !== text && { quote }) };
    if (rules.length === 0)
      return { ...place, ...outcome, ...(block && outcome.why === block && { status: "skipped" }) };
    const others = outcome.drafts.filter(({ id }) => !rules.some((rule) => rule.id === id));
    return {
      ...place,
      status: "drafted",
      drafts: [...rules.map((rule) => draftOf(project, rule, true)), ...others],
      partly,
    };
  });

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
