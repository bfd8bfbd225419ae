import { readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { DAY } from "../../src/core/time.ts";
import { stateFolderOf } from "../../src/project/own-folders.ts";
import { Store } from "../../src/store/store.ts";
import type { Sandbox } from "./sandbox.ts";

const SPAN = 365 * DAY;

/**
 * Fills the project's history with a year of events, evenly spaced up to now and spread over its active rules:
 * 60% violations, 30% kept rules, 8% turns and 2% steps of a breaker, in sessions of 200.
 */
export async function seedHistory({ project, env }: Sandbox, events: number): Promise<void> {
  const rules = readdirSync(join(project, "output/constraints/active")).map((name) => basename(name, ".md"));
  const store = await Store.open(join(stateFolderOf(env), "history.db"));
  const violation = `json_object('constraint_id', rule, 'statement', 'Keep rule ' || rule,
    'severity', iif(n % 7 = 0, 'critical', 'important'), 'response', 'deny', 'verdict', 'deny', 'host', 'claude',
    'message', 'Do it the other way.', 'action', 'make target-' || n, 'call', 'call-' || n,
    'evidence', json_object('observed', 'runs make target-' || n, 'expected', 'not run: make'))`;
  store.statement("PRAGMA cache_size = -500000").run([]);
  // A scratch history needs no journal, which would have every page written twice.
  store.statement("PRAGMA journal_mode = OFF").get([]);
  store.statement("PRAGMA synchronous = OFF").run([]);
  store
    .statement(
      `WITH RECURSIVE numbers(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < ?1),
       drawn AS MATERIALIZED (SELECT n, ?2 ->> CAST(n * 7919 % 10007 % ?3 AS INTEGER) AS rule,
         CASE WHEN n % 50 < 30 THEN 'violation' WHEN n % 50 < 45 THEN 'kept' WHEN n % 50 < 49 THEN 'turn' ELSE 'breaker' END AS kind
         FROM numbers)
       INSERT INTO events (id, time, repository, kind, session, rule, data)
       SELECT printf('seeded-%08d', n), CAST(?4 + n * ?5 AS INTEGER), ?6, kind,
         iif(kind = 'breaker', NULL, printf('session-%05d', n / 200)), iif(kind = 'turn', NULL, rule),
         CASE kind WHEN 'violation' THEN ${violation} WHEN 'breaker' THEN '{"step":"agent"}' ELSE '{}' END
       FROM drawn`,
    )
    .run([events, JSON.stringify(rules), rules.length, Date.now() - SPAN, SPAN / events, join(project, ".git")]);
  store.statement("PRAGMA journal_mode = WAL").get([]);
  store.close();
}
