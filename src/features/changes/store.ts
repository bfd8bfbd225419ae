import { appendFileSync, mkdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { dirname, isAbsolute, resolvePath, within } from "../../core/paths.ts";
import { type UndoSettings, undoSettingsOf } from "../../core/rule/config.ts";
import { DAY, dateOf } from "../../core/time.ts";
import { attempt } from "../../facts/disk.ts";
import { runGitForBytes } from "../../facts/git/git.ts";
import { nameFor, writeAtomically } from "../../files/text.ts";
import type { Project } from "../../project/project.ts";
import { Copies, filesBelow, namesIn, recountUsage } from "./copies.ts";
import { type CallRecord, isLink, type Version } from "./records.ts";

export const MB = 1_000_000;

/** The folder that holds every repository's copies. */
export function storeFolderOf(stateFolder: string): string {
  return `${resolvePath("/", stateFolder)}/undo`;
}

/** One repository's record of calls, and its copies of unsaved files. */
export class ChangeStore {
  readonly project: Project;
  readonly folder: string;
  readonly settings: UndoSettings;
  readonly copies: Copies;
  /** Paths are stored relative to this folder, so that the record still holds after the project has moved. */
  private readonly base: string;

  constructor(project: Project) {
    const { rules, runtime, checkout } = project;
    this.project = project;
    this.folder = `${storeFolderOf(runtime.stateFolder)}/${nameFor(project.repository).replace(".json", "")}`;
    this.settings = undoSettingsOf(rules.personal.config, rules.own.config);
    const own = this.settings.max_total_mb * MB;
    const all = Math.max(own, undoSettingsOf(rules.personal.config).max_total_mb * MB);
    this.copies = new Copies(this.folder, { own, all });
    this.base = checkout?.main ?? checkout?.root ?? project.root;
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

  /** The calls that ended at or after a time, newest first. */
  calls(since = this.project.runtime.now() - this.settings.days * DAY): CallRecord[] {
    const days = namesIn(`${this.folder}/calls`).filter((name) => name >= dateOf(Math.max(since, 0)));
    const lines = days
      .sort()
      .flatMap((name) => attempt(() => readFileSync(`${this.folder}/calls/${name}`, "utf8").split("\n")) ?? []);
    const records: CallRecord[] = [];
    for (const line of lines.reverse()) {
      const record: CallRecord | undefined = line ? attempt(() => JSON.parse(line)) : undefined;
      if (!record) continue;
      if (record.ended < since) break;
      for (const file of record.files) if (!isAbsolute(file.path)) file.path = `${this.base}/${file.path}`;
      records.push(record);
    }
    return records;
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
      if (statSync(folder).isDirectory()) pruneFolder(folder, now, days);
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
