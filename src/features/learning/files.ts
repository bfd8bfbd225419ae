import { existsSync, mkdirSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { messageOf } from "../../core/errors.ts";
import type { ObservationRecord } from "../../core/events/observation.ts";
import { cleanOccurrence } from "../../core/events/stored-text.ts";
import type { Problem } from "../../core/rule/constraint.ts";
import { conceal } from "../../core/secrets/conceal.ts";
import { attempt } from "../../facts/disk.ts";
import { appendWhole, readText, writeNew } from "../../files/text.ts";
import type { Project } from "../../project/project.ts";
import type { Group } from "./detect/group.ts";
import { scrubbed } from "./detect/privacy.ts";
import { parseLearnings } from "./learnings-format.ts";
import { headingOf, mergedLine, occurrenceLine, parseObservation, voteLine } from "./observation-format.ts";
import { observationsFolder } from "./places.ts";

const OBSERVATION_FILE = /^OBS-.*\.md$/i;
const MOST_BYTES = 20_000_000;

function textOf(file: string): string {
  if (statSync(file).size > MOST_BYTES) throw new Error("it is larger than 20 MB");
  return readText(file);
}

function entriesIn(folder: string, name: RegExp) {
  const entries = attempt(() => readdirSync(folder, { withFileTypes: true })) ?? [];
  return entries.filter((entry) => name.test(entry.name)).sort((a, b) => (a.name < b.name ? -1 : 1));
}

/** What `.learnings/` holds: observation files, and the entries of other tools. */
export function readRecords(project: Project): {
  files: ObservationRecord[];
  entries: ObservationRecord[];
  problems: Problem[];
} {
  const folder = observationsFolder(project);
  const problems: Problem[] = [];
  const unread = (file: string, error: unknown) => {
    const message = `it can't be read, so it is left alone: ${messageOf(error)}`;
    problems.push({ file, message });
    return message;
  };
  const files = entriesIn(folder, OBSERVATION_FILE).map((entry): ObservationRecord => {
    const [file, id] = [join(folder, entry.name), entry.name.slice(0, -3).toUpperCase()];
    try {
      // A cloned repository's link could have us add lines to any file.
      if (!entry.isFile()) throw new Error("it isn't a plain file");
      const parsed = parseObservation(textOf(file), file, id);
      problems.push(...parsed.problems);
      // An earlier version may have written a secret here, and it mustn't reach a draft or a model.
      const { title, occurrences } = parsed.record;
      return {
        ...parsed.record,
        title: title && conceal(title),
        occurrences: occurrences.map((each) => cleanOccurrence(each)),
      };
    } catch (error) {
      return { names: [id], links: [], occurrences: [], votes: [], file, locked: unread(file, error) };
    }
  });
  const place = { cwd: project.root, home: project.environment.home };
  const entries = entriesIn(join(folder, ".."), /^(ERRORS|LEARNINGS)\.md$/i).flatMap(({ name }) => {
    const file = join(folder, "..", name);
    try {
      return parseLearnings(textOf(file), name, (text) => conceal(scrubbed(text, place)));
    } catch (error) {
      unread(file, error);
      return [];
    }
  });
  return { files, entries, problems };
}

/** The observation files with a value that would no longer be written. */
export function filesToCheck(project: Project): string[] {
  const folder = observationsFolder(project);
  return entriesIn(folder, OBSERVATION_FILE).flatMap((entry) => {
    const file = join(folder, entry.name);
    const found = entry.isFile() ? attempt(() => parseObservation(textOf(file), file, "").record.occurrences) : [];
    return found?.some((each) => occurrenceLine(each) !== occurrenceLine(cleanOccurrence(each))) ? file : [];
  });
}

/** Adds to the observation's file whatever none of its files has. Nothing that is there is ever rewritten. */
export function writeGroup(
  project: Project,
  { id, pattern, occurrences, votes, files }: Group,
  merged: string[] = [],
): void {
  const written = new Set(
    files.flatMap((record) => [...record.occurrences.map((each) => each.id), ...record.votes.map(voteLine)]),
  );
  const lines = new Set([
    ...occurrences.filter((each) => !written.has(each.id)).map(occurrenceLine),
    ...votes.map(voteLine).filter((line) => !written.has(line)),
    ...merged.map(mergedLine),
  ]);
  if (lines.size === 0) return;
  const text = [...lines].join("");
  const file = files[0]?.file;
  const folder = observationsFolder(project);
  const attributes = join(folder, ".gitattributes");
  mkdirSync(folder, { recursive: true });
  if (!existsSync(attributes)) attempt(() => writeNew(attributes, "OBS-*.md merge=union\n"));
  if (file) appendWhole(file, readFileSync(file).at(-1) === 10 ? text : `\n${text}`);
  else appendWhole(join(folder, `${id}.md`), headingOf(pattern) + text);
}
