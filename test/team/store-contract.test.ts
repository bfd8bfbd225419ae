import { describe, expect, onTestFinished, test } from "vitest";
import { openDatabase } from "../../src/apps/hub/database.ts";
import { storeBatch, tallyBatches } from "../../src/apps/hub/events.ts";
import { DAY } from "../../src/core/time.ts";
import { insightOn } from "../../src/features/insights/store/index.ts";
import { localInsight } from "../../src/features/insights/store/local.ts";
import { Store } from "../../src/store/store.ts";
import { scratch } from "../support/scratch.ts";
import { usePostgres } from "./support.ts";

const NOW = Date.now();
const MINUTE = 60_000;

/** Each gives an empty store, as a way to add events and the queries over them. */
const STORES = {
  SQLite: () => async () => {
    const store = await Store.open(scratch({ git: false }).path("history.db"));
    onTestFinished(() => store.close());
    return { add: (event) => store.append(event), insight: localInsight(store, () => NOW) };
  },
  PostgreSQL: () => {
    const postgres = usePostgres();
    return async () => {
      const db = await openDatabase(await postgres.cluster.database());
      onTestFinished(() => db.destroy());
      const add = async (event) => (await storeBatch(db, "ada", { repository: event.repository, events: [event] })) > 0;
      return { add, insight: insightOn(db, { now: () => NOW, people: true, refresh: () => tallyBatches(db) }) };
    };
  },
};

function violation(id, ago, { repository = "shop", rule = "push", session = undefined, ...data } = {}) {
  const usual = { statement: "Keep it", severity: "important", response: "deny", verdict: "deny", action: "git push" };
  return { id, time: NOW - ago, repository, kind: "violation", rule, session, data: { ...usual, ...data } };
}

const HISTORY = [
  violation("ancient", 200 * DAY),
  violation("last week", 7 * DAY, { rule: "drop", severity: "critical", action: "psql DROP 100%_done" }),
  violation("just outside", DAY + MINUTE, { rule: "style", severity: "minor", response: "warn" }),
  violation("just inside", DAY - MINUTE),
  violation("elsewhere", 2 * MINUTE, { repository: "blog", action: "edit l'été/日本語.md" }),
  violation("first", MINUTE, { rule: "drop", severity: "critical" }),
  violation("second", MINUTE),
];

describe.each(Object.entries(STORES))("%s", (_, prepare) => {
  const empty = prepare();
  async function holding(events) {
    const store = await empty();
    for (const event of events) await store.add(event);
    const ids = async (query) => (await store.insight.feed(query)).stops.map(({ id }) => id);
    return { ...store, ids };
  }

  test("an empty history answers every query", async () => {
    const { insight } = await empty();
    expect(await insight.feed({})).toEqual({ stops: [] });
    expect(await insight.repositories()).toEqual([]);
    expect(await insight.score({})).toMatchObject({ compliance_score: 10, active_violations: 0 });
    expect((await insight.trends({}, 7)).buckets.map(({ critical }) => critical)).toEqual(Array(7).fill(0));
  });

  test("an event is stored and counted once, however often it is added", async () => {
    const { add, insight } = await empty();
    for (const isNew of [true, false]) {
      expect(await add(HISTORY[0])).toBe(isNew);
      expect(await insight.tally({}, "violation")).toEqual(new Map([["push", { count: 1, last: NOW - 200 * DAY }]]));
    }
  });

  test("the feed is newest first, and its pages neither skip nor repeat", async () => {
    const { insight } = await holding(HISTORY);
    const ids = [];
    let cursor;
    do {
      const page = await insight.feed({ limit: 1, cursor });
      ids.push(...page.stops.map(({ id }) => id));
      cursor = page.next;
    } while (cursor);
    expect(ids).toEqual(HISTORY.map(({ id }) => id).reverse());
  });

  test("the feed is filtered, and a search takes its words as text", async () => {
    const { ids } = await holding(HISTORY);
    expect(await ids({ repository: "blog" })).toEqual(["elsewhere"]);
    expect(await ids({ rule: "drop" })).toEqual(["first", "last week"]);
    expect(await ids({ severity: "minor", response: "warn" })).toEqual(["just outside"]);
    for (const search of ["PSQL drop", "%", "_"]) expect(await ids({ search })).toEqual(["last week"]);
    for (const search of ["l'été", "日本"]) expect(await ids({ search })).toEqual(["elsewhere"]);
    expect(await ids({ search: "\\ ' OR 1=1 --" })).toEqual([]);
  });

  test("a stop says what followed it in its session", async () => {
    const passed = { action: "git push", reason: "hotfix" };
    const { insight } = await holding([
      violation("overridden", 3 * MINUTE, { session: "a" }),
      violation("alone", 2 * MINUTE, { session: "b" }),
      { ...violation("passed", MINUTE, { session: "a" }), kind: "overridden", data: passed },
    ]);
    expect((await insight.feed({})).stops.map(({ next }) => next)).toEqual([
      undefined,
      { outcome: "overridden", reason: "hotfix" },
    ]);
  });

  test("totals, trends and the day's score are numbers, for one repository or all", async () => {
    const { insight } = await holding(HISTORY);
    expect(await insight.repositories()).toEqual(["blog", "shop"]);
    expect(await insight.severities({})).toEqual({ critical: 2, important: 4, minor: 1 });
    expect(await insight.severities({ repository: "blog" })).toEqual({ critical: 0, important: 1, minor: 0 });
    const { buckets, rules } = await insight.trends({ repository: "shop" }, 30);
    expect(rules).toEqual([
      { constraint_id: "drop", count: 2 },
      { constraint_id: "push", count: 2 },
      { constraint_id: "style", count: 1 },
    ]);
    expect(buckets.filter(({ critical }) => critical === 1)).toHaveLength(2);
    expect(await insight.score({ repository: "shop" })).toMatchObject({
      active_violations: 3,
      rules_broken: 2,
      rules_enabled: 3,
    });
  });
});
