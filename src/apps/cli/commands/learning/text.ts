import { DAY } from "../../../../core/time.ts";
import type { Generated, Learned, Observation, Revised, Voted } from "../../../../features/learning/index.ts";
import type { Thresholds } from "../../../../features/lifecycle/decisions.ts";
import { count } from "../../command.ts";

const MOST_SHOWN = 10;

export const countsOf = ({ r, c, d, sources }: Observation): string =>
  `R=${r}, C=${c}, D=${d}, ${count(sources, "source")}`;

export const isRecent = ({ occurrences }: Observation): boolean =>
  occurrences.some(({ time }) => Date.parse(time) > Date.now() - 30 * DAY);

export const isPending = ({ eligible, constraints, occurrences, c, d, muted }: Observation): boolean =>
  !eligible && !muted && constraints.length === 0 && (d === 0 || c > d) && occurrences.some(({ verdict }) => !verdict);

function row(observation: Observation): string {
  const rules = observation.constraints.map(({ id, state }) => ` \u2192 ${id} (${state})`);
  return `- ${observation.id}: ${observation.pattern} (${countsOf(observation)})${rules.join("")}${observation.muted ? " (muted)" : ""}`;
}

export function evidenceLines(occurrence: Observation["occurrences"][number]): string[] {
  const { id, time, source, verdict, signal, subject, action, error, said, fix } = occurrence;
  const fields = { Noted: signal === "note" && subject, Did: action, Got: error, Said: said, Worked: fix };
  return [
    `${time.slice(0, 10)}, ${source.replace(/^(session .{8})-.*/, "$1")}${verdict ? `, ${verdict}` : ""} [${id}]`,
    ...Object.entries(fields).flatMap(([label, text]) => (text ? `  ${`${label}:`.padEnd(8)}${text}` : [])),
  ];
}

export function statusLines(all: Observation[], { R, C }: Thresholds, showsAll = false): string[] {
  const isSingle = ({ r, occurrences }: Observation) => r === 1 && occurrences[0]?.signal !== "note";
  const shown = all.filter((each) => showsAll || each.eligible || !isSingle(each));
  const [eligible, others] = [true, false].map((side) => shown.filter((each) => each.eligible === side).map(row));
  const pending = shown.filter(isPending).length;
  return [
    "=== Failure Memory Status ===",
    "",
    `Eligible for constraint (R\u2265${R} \u2227 C\u2265${C}):`,
    ...(eligible?.length ? eligible : ["(none)"]),
    ...(others?.length ? ["", "Monitoring:", ...others] : []),
    "",
    `Recent (last 30d): ${count(shown.filter(isRecent).length, "observation")}`,
    `Pending review: ${count(pending, "observation")}`,
    ...(all.length > shown.length ? [`Seen only once: ${all.length - shown.length} more, shown by --all`] : []),
    ...(all.length === 0 || pending > 0
      ? ["", `To ${pending > 0 ? "review them" : "look in past sessions"}: constraints learn`]
      : []),
  ];
}

export function searchLines(observations: Observation[]): string[] {
  const most = observations.length === 1 ? Number.POSITIVE_INFINITY : 3;
  const lines = observations.flatMap((each) => [
    row(each),
    ...each.occurrences
      .slice(-most)
      .flatMap(evidenceLines)
      .map((line) => `    ${line}`),
  ]);
  return lines.length > 0 ? lines : ["No observations match query"];
}

export function generatedLines({
  observation,
  pattern,
  id,
  statement,
  advice,
  severity,
  state,
  existed,
  file,
  warnings,
}: Generated): string[] {
  return [
    "[CONSTRAINT GENERATED]",
    "",
    `From: ${observation} (${pattern})`,
    `ID: ${id}`,
    `Text: "${statement}"`,
    `Severity: ${severity.toUpperCase()}`,
    `Status: ${state}`,
    ...(advice ? [`Advice: ${advice}`] : []),
    `File: ${file}${existed ? " (it was there already)" : ""}`,
    ...warnings.map((warning) => `Warning: ${warning}`),
    ...(state === "draft" ? ["", `Next: Review and approve with /ce lifecycle ${id} active`] : []),
  ];
}

export function revisedLines(label: string, { id, pattern, missing, draft }: Revised, change: string): string[] {
  return [
    `[${label}] ${pattern}`,
    `Observation: ${id}`,
    change,
    `Status: ${missing.length === 0 ? "ELIGIBLE" : `Monitoring: ${missing.join("; ")}`}`,
    ...(draft ? ["", ...generatedLines(draft)] : []),
  ];
}

export function votedLines(verb: "confirm" | "dismiss", result: Voted): string[] {
  const { changed, occurrences, c, d } = result;
  if (changed.length === 0)
    return revisedLines(
      "UNCHANGED",
      result,
      `Each occurrence counts once, and has a verdict (${countsOf(result)}). To change one: --occurrence ID`,
    );
  const [label, letter, now] = verb === "confirm" ? ["CONFIRMED", "C", c] : ["DISMISSED", "D", d];
  const evidence = occurrences
    .filter(({ id }) => changed.includes(id))
    .slice(0, 3)
    .flatMap(evidenceLines);
  return revisedLines(label, result, [`${letter}: ${now - changed.length} \u2192 ${now}`, ...evidence].join("\n"));
}

export function learnedLines(result: Learned, pointsOn: boolean): string[] {
  const { transcripts, unchanged, bytes, skipped, commits, shallow, occurrences, observations, drafts } = result;
  const read = [
    `Read ${count(transcripts - unchanged, "transcript")} (${(bytes / 1e6).toFixed(1)} MB)`,
    ...(unchanged > 0 ? [`${unchanged} unchanged`] : []),
    ...(skipped > 0 ? [`skipped ${count(skipped, "line")} (cut short or unknown)`] : []),
  ];
  const more = observations.length - MOST_SHOWN;
  return [
    transcripts === 0
      ? "No transcripts of this project's sessions were found. To name some: constraints learn PATH"
      : `${read.join(", ")}.`,
    `${commits === 0 ? "Git has no commits to read" : `Read ${count(commits, "commit")}${shallow ? " of a shallow clone" : ""}`}. In all: ${count(occurrences, "new occurrence")}.`,
    "",
    observations.length > 0 ? `Recurring observations (${observations.length}):` : "No mistake has recurred.",
    ...observations.slice(0, MOST_SHOWN).map(row),
    ...(more > 0 ? [`${more} more: constraints observations list`] : []),
    ...drafts.flatMap((draft) => ["", ...generatedLines(draft)]),
    ...(pointsOn && observations.some(isPending)
      ? [
          "",
          "To see the evidence: constraints observations search ID",
          "To judge it: constraints observations confirm|dismiss ID",
        ]
      : []),
  ];
}
