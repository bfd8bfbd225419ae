import { type ObservationRecord, type Occurrence, SIGNALS, type Vote } from "../../core/events/observation.ts";
import type { Problem } from "../../core/rule/constraint.ts";
import { tallied } from "./learnings-format.ts";

// Each fact is one line, and lines are only ever added, so git's union merge is all that merging takes.

const SEPARATOR = " \u00b7 ";
const ITEM = /^\s*[-*+]\s+(Occurred|Confirmed|Dismissed|Merged)\s+(?=`)/i;
const FIELD = /(\w+)\s+(`+)(?!`)(.*?[^`])\2(?!`)/gs;
const CONFLICT = /^(<{7}|>{7})( |$)/;
const LONGEST_LINE = 10_000;

/** In a code span, text stays text. */
function span(text: string): string {
  const fence = "`".repeat(Math.max(0, ...(text.match(/`+/g) ?? []).map(({ length }) => length)) + 1);
  return fence.length > 1 ? `${fence} ${text} ${fence}` : `\`${text}\``;
}

function lineOf(fields: Record<string, string | undefined>): string {
  return `- ${Object.entries(fields)
    .flatMap(([label, text]) => (text ? `${label} ${span(text)}` : []))
    .join(SEPARATOR)}\n`;
}

export function headingOf(pattern: string): string {
  const title = pattern.replace(/`[^`]*`|[<[\\]/g, (part) => (part.length > 1 ? part : `\\${part}`));
  return `# ${title}\n\nEach line is an occurrence, or a person's verdict on one. To see the counts: \`constraints observations list\`\n\n`;
}

export function occurrenceLine({ id, time, source, signal, subject, action, error, said, fix }: Occurrence): string {
  const Occurred = new Date(time).toISOString();
  return lineOf({ Occurred, action, error, said, worked: fix, signal, subject, source, id });
}

export function voteLine({ occurrence, verdict, by, time }: Vote): string {
  return lineOf({
    [verdict === "confirmed" ? "Confirmed" : "Dismissed"]: new Date(time).toISOString(),
    by,
    occurrence,
  });
}

export function mergedLine(id: string): string {
  return lineOf({ Merged: id });
}

/** False if the line lacks something. */
function readItem(line: string, record: ObservationRecord): boolean {
  const fields = new Map(
    [...line.matchAll(FIELD)].map(([, label = "", , text = ""]) => [label.toLowerCase(), text.trim()]),
  );
  const { merged, occurred, confirmed, dismissed, id, subject, source, occurrence, by, ...rest } =
    Object.fromEntries(fields);
  const time = Date.parse(occurred ?? confirmed ?? dismissed ?? "");
  const signal = SIGNALS.find((each) => each === rest.signal?.toLowerCase());
  if (merged) record.names.push(merged.toUpperCase());
  else if (Number.isNaN(time)) return false;
  else if (occurred && id && signal && subject && source) {
    const { action, error, said, worked: fix } = rest;
    record.occurrences.push({ id, time, source, signal, subject, action, error, said, fix });
  } else if (!occurred && occurrence && by)
    record.votes.push({ occurrence, verdict: confirmed ? "confirmed" : "dismissed", by, time });
  else return false;
  return true;
}

/** The failure-memory skill keeps counts in front matter, and no occurrences. */
function countedIn(
  text: string,
  id: string,
  title: string,
): Pick<ObservationRecord, "occurrences" | "votes"> | undefined {
  const front = /^\s*---[^\S\n]*\n(.*?\n)---/s.exec(text.replaceAll("\r\n", "\n").replaceAll("\r", "\n"))?.[1] ?? "";
  const value = (name: string) => new RegExp(`^${name}:[ \\t]*["']?([^"'\\n]*)`, "im").exec(front)?.[1];
  const [r, c = 0, d = 0] = ["r", "c", "d"].map(
    (name) => Number.parseInt(value(`${name}(?:_count)?`) ?? "", 10) || undefined,
  );
  const listed = /^sources:(.*(?:\n[ \t-].*)*)/im.exec(front)?.[1] ?? "";
  const sources = listed.includes("\n")
    ? [...listed.matchAll(/^[ \t]*- (.+)/gm)].map(([, item = ""]) => item)
    : listed.match(/[^\s,[\]]+/g);
  const time = Date.parse(value("created") ?? "") || 0;
  return r
    ? tallied({ id, subject: title, time, r, c, d, sources: sources?.length ? sources : [`file ${id}.md`] })
    : undefined;
}

/** Lines that aren't ours are people's notes. */
export function parseObservation(
  text: string,
  file: string,
  id: string,
): { record: ObservationRecord; problems: Problem[] } {
  const lines = text.split(/\r\n?|\n/);
  const title = /^#[^\S\r\n]+(\S.*)/m
    .exec(text)?.[1]
    ?.trim()
    .replace(/`[^`]*`|\\([<[\\])/g, (part, sign) => sign ?? part);
  const record: ObservationRecord = {
    names: [id],
    links: [],
    occurrences: [],
    votes: [],
    title,
    file,
    ...countedIn(text, id, title ?? id),
  };
  const problems: Problem[] = [];
  for (const [index, line] of lines.entries()) {
    if (CONFLICT.test(line) && !record.locked) {
      record.locked =
        "it has merge-conflict markers, so it is left alone. Keep the lines of both sides, and delete the markers.";
      problems.push({ file, line: index + 1, message: record.locked });
    }
    if (ITEM.test(line) && (line.length > LONGEST_LINE || !readItem(line, record)))
      problems.push({
        file,
        line: index + 1,
        message: "the line lacks its time or one of its fields, so it isn't counted.",
      });
  }
  return { record, problems };
}
