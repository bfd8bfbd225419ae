import { closeSync, openSync, readdirSync, readFileSync, readSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { setImmediate } from "node:timers/promises";
import { InputError, messageOf } from "../core/errors.ts";
import { isWithin } from "../core/paths.ts";
import type { Step } from "../core/transcript.ts";
import { attempt } from "../facts/disk.ts";
import { refuseDevice } from "../files/text.ts";
import { loadSetups } from "../hosts/index.ts";
import { type Fields, fieldsOf, parsePayload } from "../hosts/payload.ts";
import type { StepReader } from "../hosts/steps.ts";
import type { Project } from "./project.ts";

const LONGEST_LINE = 32_000_000;

const loadFormats = async () => (await loadSetups()).flatMap(({ transcripts }) => transcripts ?? []);

const namesIn = (folder: string) => attempt(() => readdirSync(folder)) ?? [];

const fieldsIn = (line: string): Fields => attempt(() => parsePayload(line)) ?? {};

function transcriptsUnder(folder: string): string[] {
  return (attempt(() => readdirSync(folder, { withFileTypes: true })) ?? []).flatMap((entry) => {
    const path = join(folder, entry.name);
    return entry.isDirectory() ? transcriptsUnder(path) : /\.jsonl$/i.test(path) ? [path] : [];
  });
}

/** The project's root in each of its checkouts. */
function rootsOf(project: Project): string[] {
  const worktrees = join(project.location, "worktrees");
  const links = namesIn(worktrees).flatMap(
    (name) => attempt(() => readFileSync(join(worktrees, name, "gitdir"), "utf8")) ?? [],
  );
  const others = [project.checkout?.main ?? [], links.map((link) => dirname(link.trim()))].flat();
  return [project.root, ...others.map((checkout) => join(checkout, project.folder))];
}

/** A file's lines, a batch at a time. One that is too long to hold comes as text that isn't JSON. */
function* linesOf(file: string, bytes = 1 << 17): Generator<string[]> {
  const descriptor = openSync(file, "r");
  const buffer = Buffer.allocUnsafe(bytes);
  let parts: Buffer[] = [];
  let size = 0;
  const whole = (end: Buffer) => (size > LONGEST_LINE ? "\u2026" : Buffer.concat([...parts, end]).toString());
  try {
    for (let length = readSync(descriptor, buffer); length > 0; length = readSync(descriptor, buffer)) {
      const chunk = buffer.subarray(0, length);
      const lines: string[] = [];
      let start = 0;
      for (let end = chunk.indexOf(10); end >= 0; start = end + 1, end = chunk.indexOf(10, start)) {
        lines.push(size === 0 ? chunk.toString("utf8", start, end) : whole(chunk.subarray(0, end)));
        if (size > 0) parts = [];
        size = 0;
      }
      size += length - start;
      if (size > LONGEST_LINE) parts = [];
      else if (size > 0) parts.push(Buffer.from(chunk.subarray(start)));
      yield lines;
    }
    if (size > 0) yield [whole(Buffer.alloc(0))];
  } finally {
    closeSync(descriptor);
  }
}

function firstCwd(file: string): string | undefined {
  for (const lines of linesOf(file, 1 << 15))
    for (const text of lines) {
      const line = fieldsIn(text);
      const cwd = line.cwd ?? fieldsOf(line.payload).cwd;
      if (typeof cwd === "string") return cwd;
    }
  return undefined;
}

/** The transcripts in these files and folders; by default, those of this project's sessions in any of its worktrees. */
export async function findTranscripts(project: Project, paths: string[] = []): Promise<string[]> {
  const { environment, runtime, world } = project;
  const found = paths.flatMap((typed) => {
    const path = resolve(environment.cwd, typed);
    const stats = attempt(() => statSync(path));
    if (!stats) throw new InputError(`${typed} doesn't exist. Name a transcript (.jsonl), or a folder of them.`);
    return stats.isDirectory() ? transcriptsUnder(path) : [path];
  });
  const roots = rootsOf(project);
  for (const host of paths.length > 0 ? [] : await loadFormats()) {
    const folder = host.folder({
      scope: "user",
      root: project.root,
      home: environment.home,
      variables: runtime.variables,
    });
    const names = namesIn(folder).filter((name) => host.mayHold?.(name, roots) ?? true);
    for (const file of names.flatMap((name) => transcriptsUnder(join(folder, name)))) {
      const cwd = attempt(() => (host.cwdOf ?? firstCwd)(file));
      if (cwd && roots.some((root) => isWithin(root, world.disk.real(cwd)))) found.push(file);
    }
  }
  return [...new Set(found)].sort();
}

/**
 * The steps of any host's transcript, in batches, in the order in which they ended.
 * `tally.skipped` grows by one for each line that is cut short or unknown.
 */
export async function* readSteps(file: string, tally = { skipped: 0 }): AsyncGenerator<Step[]> {
  let readers: StepReader[] = (await loadFormats()).map((host) => host.reader(file));
  const read = (line: Fields) => {
    for (const reader of readers) {
      const steps = reader.read(line);
      if (steps?.length) readers = [reader];
      if (steps) return steps;
    }
    tally.skipped++;
    return [];
  };
  try {
    refuseDevice(file);
    for (const lines of linesOf(file)) {
      const steps: Step[] = [];
      for (const text of lines) if (/\S/.test(text)) steps.push(...read(fieldsIn(text)));
      yield steps;
      // Reading is quicker without waiting for the disk, but timers and other callers must get their turn.
      await setImmediate();
    }
  } catch (error) {
    throw new InputError(`${file} can't be read: ${messageOf(error)}`);
  }
  yield readers.flatMap((reader) => reader.end());
}
