import { levelOf } from "../../core/compliance.ts";
import type { EventKind } from "../../core/events.ts";
import { cached } from "../../core/memo.ts";
import { DAY } from "../../core/time.ts";
import type { Violation } from "../../core/violation.ts";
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
}

export const hourOf = (time: number) => Math.floor(time / HOUR);

/** Days end at this machine's midnight. */
export const dayOf = (time: number) => Math.floor((time - new Date(time).getTimezoneOffset() * 60_000) / DAY);

/** What these events add to the tallies, in one order, so that two writers can't deadlock. */
export function talliesOf(events: Countable[], now: number): TallyRow[] {
  const rows = new Map<string, TallyRow>();
  for (const event of events.filter(({ kind }) => TALLIED.includes(kind))) {
    const { time, kind } = event;
    const rule = event.rule ?? "";
    const violation = kind === "violation" ? (event.data as Violation) : undefined;
    const [severity, level] = violation ? [violation.severity ?? "important", levelOf(violation)] : ["", ""];
    const periods: [TallyRow["span"], number][] = [["all", 0]];
    if (violation && time > now - (MOST_DAYS + 1) * DAY) periods.push(["day", dayOf(time)]);
    if (violation && time > now - 2 * DAY) periods.push(["hour", hourOf(time)]);
    for (const repository of new Set(["", event.repository]))
      for (const person of new Set(["", event.person ?? ""]))
        for (const [span, period] of periods) {
          const key = [repository, person, kind, span, period, rule, severity, level].join("\0");
          const empty = () => ({ repository, person, kind, span, period, rule, severity, level, count: 0, last: 0 });
          const row = cached(rows, key, empty);
          row.count++;
          row.last = Math.max(row.last, time);
        }
  }
  return [...rows].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, row]) => row);
}

/** To be run in the transaction that stores or marks the rows' events, so that each counts once. */
export function addTallies(db: Database, rows: TallyRow[]) {
  return db
    .insertInto("tallies")
    .values(rows)
    .onConflict((conflict) =>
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
        eb("span", "=", "day").and("period", "<", dayOf(now) - MOST_DAYS),
      ]),
    );
}
