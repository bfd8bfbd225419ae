import { sql } from "kysely";
import type { EventKind } from "../../../core/events/events.ts";
import type { DayScore } from "../../../core/rule/compliance.ts";
import { dayScoreOf, type LevelCount, levelOf, type Trajectory, trajectoryOf } from "../../../core/rule/compliance.ts";
import { SEVERITIES } from "../../../core/rule/constraint.ts";
import { DAY, dateOf } from "../../../core/time.ts";
import type { Violation } from "../../../core/verdict/violation.ts";
import type { HistoryScope, SeverityCounts, Tally, Trends } from "../types.ts";
import { type Database, eventsIn, field, type TallyRow, talliesIn } from "./tables.ts";
import { dayOf, HOUR, hourOf, weekOf } from "./tallies.ts";

const CHARTED_RULES = 5;
const LISTED_RULES = 50;

const total = sql<number>`sum(count)`.as("total");
const none = (): SeverityCounts => ({ critical: 0, important: 0, minor: 0 });

export async function tally(db: Database, scope: HistoryScope, kind: EventKind): Promise<Tally> {
  const rows = await talliesIn(db, scope, "all", kind)
    .select(({ fn }) => ["rule", total, fn.max("last").as("last")])
    .groupBy("rule")
    .execute();
  return new Map(rows.map((row) => [row.rule, { count: Number(row.total), last: Number(row.last) }]));
}

export async function severities(db: Database, scope: HistoryScope): Promise<SeverityCounts> {
  const rows = await talliesIn(db, scope, "all").select(["severity", total]).groupBy("severity").execute();
  return { ...none(), ...Object.fromEntries(rows.map((row) => [row.severity, Number(row.total)])) };
}

/** The most broken rules. Whole weeks are read as weeks, where those are kept. */
function ranking(db: Database, scope: HistoryScope, span: Trends["span"], first: number, last: number) {
  const rows = (of: TallyRow["span"], from: number, to: number) =>
    talliesIn(db, scope, of)
      .where((eb) => eb.between("period", from, to))
      .select(["rule", "count"]);
  const week = weekOf(first + 6);
  // The week that has begun holds nothing after today.
  const counted =
    span === "day" && !scope.person && week * 7 <= last
      ? rows("day", first, week * 7 - 1).unionAll(rows("week", week, weekOf(last)))
      : rows(span, first, last);
  return db
    .selectFrom(counted.as("counted"))
    .select(["rule", total])
    .groupBy("rule")
    .orderBy("total", "desc")
    .orderBy("rule")
    .limit(LISTED_RULES)
    .execute();
}

export async function trends(db: Database, scope: HistoryScope, days: number, now: number): Promise<Trends> {
  const [span, length, last] = days === 1 ? (["hour", 24, hourOf(now)] as const) : (["day", days, dayOf(now)] as const);
  const periods = Array.from({ length }, (_, index) => last - length + 1 + index);
  const ranked = await ranking(db, scope, span, last - length + 1, last);
  const charted = ranked.slice(0, CHARTED_RULES).map(({ rule }) => rule);
  const sums = async (of: TallyRow["span"], column: "severity" | "rule", values: readonly string[]) => {
    const query = talliesIn(db, scope, of)
      .where("period", "in", periods)
      .where(column, "in", values)
      .select(["period", column, total])
      .groupBy(["period", column]);
    const rows = values.length > 0 ? await query.execute() : [];
    const found = new Map(rows.map((row) => [`${row.period} ${row[column]}`, Number(row.total)]));
    return (period: number, value: string) => found.get(`${period} ${value}`) ?? 0;
  };
  const ofSeverity = await sums(span === "day" && !scope.person ? "whole day" : span, "severity", SEVERITIES);
  const ofRule = await sums(span, "rule", charted);
  const buckets = periods.map((period) => ({
    start: span === "hour" ? new Date(period * HOUR).toISOString() : dateOf(period * DAY),
    critical: ofSeverity(period, "critical"),
    important: ofSeverity(period, "important"),
    minor: ofSeverity(period, "minor"),
    rules: charted.map((rule) => ofRule(period, rule)),
  }));
  return { span, buckets, rules: ranked.map((row) => ({ constraint_id: row.rule, count: Number(row.total) })) };
}

/** Whole hours come from the tallies, and the part of an hour before them from the events. */
async function countsSince(db: Database, scope: HistoryScope, since: number): Promise<LevelCount[]> {
  const hour = hourOf(since) + 1;
  const whole = await talliesIn(db, scope, "hour")
    .where("period", ">=", hour)
    .select(["rule", "level", total])
    .groupBy(["rule", "level"])
    .execute();
  const keys = ["level", "severity", "response"] as const;
  const part = await eventsIn(db, scope, "violation")
    .where((eb) => eb.between("time", since, hour * HOUR - 1))
    .select(({ fn }) => ["rule", fn.countAll().as("total"), ...keys.map((key) => field(key).as(key))])
    .groupBy(["rule", ...keys])
    .execute();
  return [...whole, ...part.map((row) => ({ ...row, level: levelOf(row as unknown as Violation) }))].map(
    ({ rule, level, total }) => ({ rule: rule ?? "", level, count: Number(total) }),
  );
}

export async function score(
  db: Database,
  scope: HistoryScope,
  now: number,
  enabled?: (broken: Set<string>) => number,
): Promise<DayScore> {
  const counts = await countsSince(db, scope, now - DAY);
  if (enabled) return dayScoreOf(counts, enabled);
  const met = new Set([...(await tally(db, scope, "violation")).keys(), ...(await tally(db, scope, "kept")).keys()]);
  return dayScoreOf(counts, () => met.size);
}

export function trajectory(db: Database, scope: HistoryScope, now: number): Promise<Trajectory> {
  return trajectoryOf(async (days) =>
    (await countsSince(db, scope, now - days * DAY)).reduce((sum, { count }) => sum + count, 0),
  );
}

/** One step of the index for each repository, however many events it has. */
export async function repositories(db: Database): Promise<string[]> {
  const found = await db
    .withRecursive("found(name)", (query) =>
      query
        .selectNoFrom(sql<string | null>`(select min(repository) from events)`.as("name"))
        .unionAll(
          query
            .selectFrom("found")
            .where("name", "is not", null)
            .select(sql<string | null>`(select min(repository) from events where repository > name)`.as("name")),
        ),
    )
    .selectFrom("found")
    .select("name")
    .execute();
  return found.flatMap(({ name }) => name ?? []);
}
