import type { Expression } from "kysely";
import type { EventKind } from "../../../core/events/events.ts";
import { cached } from "../../../core/memo.ts";
import { levelOf } from "../../../core/rule/compliance.ts";
import { DAY } from "../../../core/time.ts";
import type { Violation } from "../../../core/verdict/violation.ts";
import type { Database, TallyRow } from "./tables.ts";

export const HOUR = 3_600_000;
/** The longest trend. */
export const MOST_DAYS = 90;
export const TALLIED: EventKind[] = ["violation", "overridden", "consented", "kept"];

const KEY = ["repository", "person", "kind", "span", "period", "rule", "severity", "level"] as const;

export interface Countable {
  time: number;
  repository: string;
  kind: EventKind;
  rule?: string | null;
  person?: string;
  data: object;
  /** It stands for this many events, of which `time` is the last. */
  count?: number;
}

export const hourOf = (time: number) => Math.floor(time / HOUR);

/** Days end at this machine's midnight. */
export const dayOf = (time: number) => Math.floor((time - new Date(time).getTimezoneOffset() * 60_000) / DAY);

export const weekOf = (day: number) => Math.floor(day / 7);

type Cell = Pick<TallyRow, "span" | "period" | "rule" | "severity" | "level">;

/** The tally rows that an event adds to. Summary rows save a long trend from reading every day of every rule. */
function cellsOf({ time, kind, rule: id, data }: Countable, now: number): { cells: Cell[]; summaries: Cell[] } {
  const all: Cell = { span: "all", period: 0, rule: id ?? "", severity: "", level: "" };
  if (kind !== "violation") return { cells: [all], summaries: [] };
  const violation = data as Violation;
  const graded = { ...all, severity: violation.severity ?? "important", level: levelOf(violation) };
  if (time <= now - (MOST_DAYS + 1) * DAY) return { cells: [graded], summaries: [] };
  const day = dayOf(time);
  const hours: Cell[] = time > now - 2 * DAY ? [{ ...graded, span: "hour", period: hourOf(time) }] : [];
  return {
    cells: [graded, { ...graded, span: "day", period: day }, ...hours],
    summaries: [
      { ...all, span: "week", period: weekOf(day) },
      { ...graded, span: "whole day", period: day, rule: "", level: "" },
    ],
  };
}

/** What these events add to the tallies, in one order, so that two writers can't deadlock. */
export function talliesOf(events: Countable[], now: number): TallyRow[] {
  const rows = new Map<string, TallyRow>();
  for (const event of events.filter(({ kind }) => TALLIED.includes(kind))) {
    const { time, kind, count = 1 } = event;
    const { cells, summaries } = cellsOf(event, now);
    for (const repository of new Set(["", event.repository]))
      for (const person of new Set(["", event.person ?? ""]))
        for (const cell of person ? cells : [...cells, ...summaries]) {
          const key = `${repository}\0${person}\0${kind}\0${cell.span}\0${cell.period}\0${cell.rule}\0${cell.severity}\0${cell.level}`;
          const row = cached(rows, key, () => ({ repository, person, kind, ...cell, count: 0, last: 0 }));
          row.count += count;
          row.last = Math.max(row.last, time);
        }
  }
  return [...rows].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, row]) => row);
}

/** To be run in the transaction that stores or marks the rows' events, so that each counts once. */
export function addTallies(db: Database, rows: TallyRow[] | Expression<unknown>) {
  const into = db.insertInto("tallies");
  return (Array.isArray(rows) ? into.values(rows) : into.expression(rows)).onConflict((conflict) =>
    conflict.columns(KEY).doUpdateSet((eb) => ({
      count: eb("tallies.count", "+", eb.ref("excluded.count")),
      last: eb
        .case()
        .when("excluded.last", ">", eb.ref("tallies.last"))
        .then(eb.ref("excluded.last"))
        .else(eb.ref("tallies.last"))
        .end(),
    })),
  );
}

/** Drops the hours and days that no trend reaches. */
export function expireTallies(db: Database, now: number) {
  return db
    .deleteFrom("tallies")
    .where((eb) =>
      eb.or([
        eb("span", "=", "hour").and("period", "<", hourOf(now - 2 * DAY)),
        eb("span", "in", ["day", "whole day"]).and("period", "<", dayOf(now) - MOST_DAYS),
        eb("span", "=", "week").and("period", "<", weekOf(dayOf(now) - MOST_DAYS)),
      ]),
    );
}
