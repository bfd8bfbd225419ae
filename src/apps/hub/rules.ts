import { sql } from "kysely";
import { InputError } from "../../core/errors.ts";
import { canonicalRules, LIMITS, type OrganisationRule, type PublishedRule } from "../../features/team/protocol.ts";
import { vetRule } from "../../features/team/vet.ts";
import { digestOf } from "../../project/history.ts";
import { announce } from "./changes.ts";
import { type HubDatabase, inTransaction, LOCKS } from "./schema.ts";

/** The organisation's rules. Each change is kept, with the rule's text, in `rule_changes`. */
export class Rules {
  private readonly db: HubDatabase;
  /** Every check-in needs these, and they seldom change. */
  private known?: { change: number | null; digest: string; rules: OrganisationRule[] };

  constructor(db: HubDatabase) {
    this.db = db;
  }

  async list(): Promise<PublishedRule[]> {
    const rows = await this.db.selectFrom("rules").selectAll().orderBy("id").execute();
    return rows.map(({ person, published, ...rule }) => ({
      ...rule,
      by: person,
      published: new Date(published).toISOString(),
    }));
  }

  /** All the rules, or nothing if the caller's digest shows that it has them already. */
  async unless(digest: string): Promise<OrganisationRule[] | undefined> {
    const { change } = await this.db
      .selectFrom("rule_changes")
      .select(({ fn }) => fn.max<number | null>("time").as("change"))
      .executeTakeFirstOrThrow();
    let { known } = this;
    if (known?.change !== change) {
      const rules = await this.db.selectFrom("rules").select(["id", "text"]).execute();
      known = { change, rules, digest: await digestOf(canonicalRules(rules)) };
      this.known = known;
    }
    return known.digest === digest ? undefined : known.rules;
  }

  /** Adds or replaces the rules, all or none. */
  async publish(person: string, given: OrganisationRule[]): Promise<void> {
    const rules: (OrganisationRule & { statement: string })[] = [];
    for (const { id, text } of given) rules.push(await vetRule(text, `${id}.md`));
    await this.change(async (trx, time) => {
      for (const rule of rules) {
        // Some members' file systems ignore letter case.
        await trx.deleteFrom("rules").where(sql`lower(id)`, "=", rule.id.toLowerCase()).execute();
        await trx
          .insertInto("rules")
          .values({ ...rule, person, published: time })
          .execute();
        await trx.insertInto("rule_changes").values({ time, person, rule: rule.id, text: rule.text }).execute();
      }
      const surplus = await trx.selectFrom("rules").select("id").offset(LIMITS.rules).limit(1).execute();
      if (surplus.length > 0) throw new InputError(`A hub holds at most ${LIMITS.rules} rules. Withdraw some first.`);
    });
  }

  withdraw(person: string, id: string): Promise<void> {
    return this.change(async (trx, time) => {
      const named = trx.deleteFrom("rules").where(sql`lower(id)`, "=", id.toLowerCase());
      const rule = await named.returning("id").executeTakeFirst();
      if (!rule) throw new InputError(`No rule "${id}" is published. To see them, run: constraints team rules list`);
      await trx.insertInto("rule_changes").values({ time, person, rule: rule.id }).execute();
    });
  }

  /** Changes run one at a time, and each gets a later time than the last, even if the hubs' clocks differ. */
  private change(work: (trx: HubDatabase, time: number) => Promise<void>): Promise<void> {
    return inTransaction(this.db, async (trx) => {
      await sql`SELECT pg_advisory_xact_lock(${LOCKS.publishing})`.execute(trx);
      const { time } = await trx
        .selectFrom("rule_changes")
        .select(sql<number>`greatest(max(time) + 1, ${Date.now()})`.as("time"))
        .executeTakeFirstOrThrow();
      await work(trx, time);
      await announce(trx);
    });
  }
}
