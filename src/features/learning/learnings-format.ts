import MurmurHash3 from "imurmurhash";
import type { ObservationRecord, Occurrence, Vote } from "../../core/events/observation.ts";

// ERRORS.md and LEARNINGS.md, as the failure-memory and self-improving-agent skills write them.

const ID = /\b(?:ERR|LRN)-\d{4}-?\d\d-?\d\d-\w+/gi;
const HEADING = /^#{1,4}[^\w#]{0,12}((?:ERR|LRN)-(\d{4})-?(\d\d)-?(\d\d)-\w+)(?:\\?\]|(?=[\s:*]|$))[*:]*\s*(.*)/i;
const LABEL =
  /^(?:#{3,4}\s+([\w ]+)$|(?:[-*]\s+)?\*\*([\w /-]+?):?\*\*:?(.*)|(?:[-*]\s+)?(See Also|Pattern-Key|Recurrence-Count|R\/C\/D):(.*))/i;
const MOST_COUNT = 1000;
const MOST_OCCURRENCES = 50_000;

interface Tally {
  id: string;
  subject: string;
  time: number;
  r: number;
  c: number;
  d: number;
  sources: string[];
}

/** Makes up occurrences and verdicts for an entry that has only counts. No occurrence gets more than one verdict. */
export function tallied({
  id,
  subject,
  time,
  r,
  c,
  d,
  sources,
}: Tally): Pick<ObservationRecord, "occurrences" | "votes"> {
  const occurrences = Array.from(
    { length: Math.min(r, MOST_COUNT) },
    (_, at): Occurrence => ({
      id: `${id}-${at + 1}`,
      signal: "note",
      subject,
      time,
      source: sources[at % sources.length] ?? "",
    }),
  );
  const votes = occurrences
    .slice(0, c + d)
    .map(
      ({ id, source }, at): Vote => ({ occurrence: id, verdict: at < d ? "dismissed" : "confirmed", by: source, time }),
    );
  return { occurrences, votes };
}

/** Markdown has several spellings of a heading and of bold text. */
function tidied(line: string): string {
  return line
    .trimEnd()
    .replace(/^ {1,3}/, "")
    .replace(/^(#.*) #+$/, "$1")
    .replace(/^([-*] )?__([\w /:-]+?)__/, "$1**$2**");
}

/** Without blank ones. Templates nest their fences wrongly, so a ruler ends a fence too. */
function* unfencedLines(text: string): Generator<string> {
  let fence: string | undefined;
  let end = 0;
  for (const { 0: written, index } of text.matchAll(/(?<![^\r\n])[^\S\r\n]*\S[^\r\n]*/g)) {
    const line = tidied(written);
    const mark = /^\s*(`{3,}|~{3,})(?!.*`)/.exec(line)?.[1];
    if (fence === undefined) fence = mark;
    else if (mark?.startsWith(fence) || (line === "---" && index > end + (text.startsWith("\r\n", end) ? 2 : 1)))
      fence = undefined;
    end = index + written.length;
    if (fence === undefined && !mark) yield line;
  }
}

/** Each label's first line of text. */
function fieldsOf(lines: string[]): Map<string, string> {
  const fields = new Map<string, string>();
  let label = "";
  for (const line of lines) {
    const [matched, ...parts] = LABEL.exec(line) ?? [];
    const [name = label, value = ""] = matched ? parts.filter((part) => part !== undefined) : [label, line];
    label = name.toLowerCase();
    if (!fields.get(label)) fields.set(label, value.trim());
  }
  return fields;
}

function recordOf(
  [heading = "", ...lines]: string[],
  name: string,
  clean: (text: string) => string,
): ObservationRecord {
  const [, typed = "", year, month, day, title = ""] = HEADING.exec(heading) ?? [];
  const fields = fieldsOf(lines);
  // An entry's counts stand above its body, which may quote any tool's output.
  const body = lines.findIndex((line) => /^(#|\*\*(error|description|context))/i.test(line));
  const counts = fieldsOf(body < 0 ? lines : lines.slice(0, body)).get("r/c/d") ?? "";
  const [r = 1, c = 0, d = 0] = ["R", "C", "D"].map(
    (letter) => Number(new RegExp(`${letter}\\s*=\\s*(\\d+)`, "i").exec(counts)?.[1]) || undefined,
  );
  // A self-improving-agent entry's title is only a category or a command's name.
  const isCategory = fields.has("logged") || fields.has("summary");
  const subject =
    (isCategory && (fields.get("summary") || fields.get("details"))) ||
    (isCategory ? `${typed} ${title}` : title || typed);
  const id = typed.toUpperCase();
  const key = fields.get("pattern-key");
  return {
    names: [id],
    links: [...(fields.get("see also")?.toUpperCase().match(ID) ?? []), ...(key ? [`Pattern-Key ${key}`] : [])],
    ...tallied({
      id: `${id}-${new MurmurHash3(title).result().toString(16)}`,
      subject: clean(subject),
      time: Date.parse(`${year}-${month}-${day}`) || 0,
      r: Math.max(r, Number.parseInt(fields.get("recurrence-count") ?? "", 10) || 1),
      c,
      d,
      sources: [`file ${name}`],
    }),
  };
}

/** One record for each entry. `name` is the file's, and `clean` redacts an entry's summary. */
export function parseLearnings(text: string, name: string, clean: (text: string) => string): ObservationRecord[] {
  const entries: string[][] = [];
  let entry: string[] = [];
  for (const line of unfencedLines(text)) {
    if (HEADING.test(line) || /^(---$|##? )/.test(line)) entry = [];
    if (HEADING.test(line)) entries.push(entry);
    entry.push(line);
  }
  let occurrences = 0;
  return entries.map((lines) => {
    const record = recordOf(lines, name, clean);
    occurrences += record.occurrences.length;
    if (occurrences > MOST_OCCURRENCES) throw new Error("its entries add up to more than 50,000 occurrences");
    return record;
  });
}
