import { appendFileSync, mkdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { dirname, isAbsolute, within } from "../../core/paths.ts";
import { type UndoSettings, undoSettingsOf } from "../../core/rule/config.ts";
import { DAY, dateOf } from "../../core/time.ts";
import { attempt } from "../../facts/disk.ts";
import { runGitForBytes } from "../../facts/git/git.ts";
import { writeAtomically } from "../../files/text.ts";
import type { Project } from "../../project/project.ts";
import { Copies, filesBelow, recountUsage } from "./copies.ts";
import { baseOf, namesIn, storeFolderOf } from "./folders.ts";
import { type CallRecord, isLink, type Version } from "./records.ts";

export const MB = 1_000_000;

/** A place in the log of calls, which has one file for each day. */
export interface LogPosition {
  day: string;
  offset: number;
}

/** One repository's record of calls, and its copies of unsaved files. */
export class ChangeStore {
  readonly project: Project;
  readonly folder: string;
  readonly settings: UndoSettings;
  readonly copies: Copies;
  private readonly base: string;

  constructor(project: Project) {
    const { rules } = project;
    this.project = project;
    this.folder = storeFolderOf(project);
    this.settings = undoSettingsOf(rules.personal.config, rules.own.config);
    const own = this.settings.max_total_mb * MB;
    const all = Math.max(own, undoSettingsOf(rules.personal.config).max_total_mb * MB);
    this.copies = new Copies(this.folder, { own, all });
    this.base = baseOf(project);
  }

  create(): void {
    mkdirSync(`${this.folder}/calls`, { recursive: true, mode: 0o700 });
  }

  /** Undefined if the file is missing or damaged. */
  readJson<Value>(name: string): Value | undefined {
    return attempt(() => JSON.parse(readFileSync(`${this.folder}/${name}`, "utf8")));
  }

  writeJson(name: string, value: unknown): void {
    writeAtomically(`${this.folder}/${name}`, JSON.stringify(value), 0o600);
  }

  append(record: CallRecord): void {
    const files = record.files.map((file) => ({ ...file, path: within(this.base, file.path) ?? file.path }));
    // The leading newline ends a line that a crash or a full disk cut short.
    const line = `\n${JSON.stringify({ ...record, files })}`;
    for (const version of record.files.flatMap(({ before, after }) => [before, after]))
      if (version?.source === "store") this.copies.markUsed(version.id, record.ended);
    this.copies.count(Buffer.byteLength(line));
    appendFileSync(`${this.folder}/calls/${dateOf(record.ended)}.jsonl`, line, { mode: 0o600 });
  }

  /** The present end of the log. */
  position(): LogPosition {
    const day = dateOf(this.project.runtime.now());
    return { day, offset: attempt(() => statSync(`${this.folder}/calls/${day}.jsonl`).size) ?? 0 };
  }

  /** The calls that haven't expired, newest first. */
  calls(): CallRecord[] {
    const expiry = Math.max(this.project.runtime.now() - this.settings.days * DAY, 0);
    return this.callsAfter({ day: dateOf(expiry), offset: 0 }).filter(({ ended }) => ended >= expiry);
  }

  /** Newest first. */
  callsAfter({ day, offset }: LogPosition): CallRecord[] {
    const names = namesIn(`${this.folder}/calls`).filter((name) => name >= day);
    const lines = names.sort().flatMap((name) => {
      const [file, start] = [`${this.folder}/calls/${name}`, name.startsWith(day) ? offset : 0];
      return (
        attempt(() => (statSync(file).size > start ? readFileSync(file).toString("utf8", start).split("\n") : [])) ?? []
      );
    });
    const records = lines.reverse().flatMap((line): CallRecord[] => (line && attempt(() => [JSON.parse(line)])) || []);
    for (const { files } of records)
      for (const file of files) if (!isAbsolute(file.path)) file.path = `${this.base}/${file.path}`;
    // Two hooks that deliver one event may both have stored its record.
    return [...new Map(records.map((record) => [record.id, record])).values()];
  }

  /** Undefined if the content wasn't kept, or is no longer. */
  async content(path: string, version: Version): Promise<Buffer | undefined> {
    if (version.source === "none") return undefined;
    const copy = version.source === "store" ? this.copies.read(version.id) : undefined;
    if (copy) return copy;
    const { checkouts, home } = this.project.world;
    const root = checkouts.of(dirname(path))?.root;
    if (!root) return undefined;
    // Git converts line ends and large files as it checks them out.
    const form =
      version.source === "git" && !isLink(version) ? ["--filters", `--path=${within(root, path)}`] : ["blob"];
    return runGitForBytes(root, ["cat-file", ...form, version.id], home).catch(() => undefined);
  }

  /** Deletes what has expired, in every repository's folder. Each is looked at once a day. */
  prune(): void {
    const now = this.project.runtime.now();
    for (const name of namesIn(dirname(this.folder))) {
      const folder = `${dirname(this.folder)}/${name}`;
      const last: { time: number; days: number } | undefined = attempt(() =>
        JSON.parse(readFileSync(`${folder}/pruned.json`, "utf8")),
      );
      const days = folder === this.folder || !last ? this.settings.days : last.days;
      if (last?.days === days && Math.abs(now - last.time) < DAY) continue;
      if (namesIn(folder).length > 0) pruneFolder(folder, now, days);
    }
  }
}

function pruneFolder(folder: string, now: number, days: number): void {
  const expiry = now - days * DAY;
  const files = filesBelow(folder);
  // A file that hasn't changed for weeks still needs its copy, for as long as a recent list of files names it.
  const lists = files.filter(({ path, used }) => used >= expiry && /\/(seen|open)\/[^/]+$/.test(path));
  const needed = new Set(
    lists.flatMap(({ path }) => attempt(() => readFileSync(path, "utf8").match(/\b[\da-f]{40,64}\b/g)) ?? []),
  );
  const isLive = ({ path, used }: (typeof files)[number]) =>
    used >= expiry || needed.has(path.slice(path.lastIndexOf("/") + 1));
  for (const file of files) if (!isLive(file)) rmSync(file.path, { force: true });
  writeAtomically(`${folder}/pruned.json`, JSON.stringify({ time: now, days }), 0o600);
  recountUsage(folder);
}

export function storedCopies(project: Project, all: boolean): { folder: string; bytes: number } {
  const own = storeFolderOf(project);
  const folder = all ? dirname(own) : own;
  return { folder, bytes: filesBelow(folder).reduce((sum, { size }) => sum + size, 0) };
}
