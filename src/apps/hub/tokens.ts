import { createHash } from "node:crypto";
import { InputError } from "../../core/errors.ts";
import { suggestion } from "../../core/nearest.ts";
import { newToken } from "../http/access.ts";
import { type Principal, ROLES } from "../web/route.ts";
import { pooled } from "./pooled.ts";
import type { HubDatabase } from "./schema.ts";

export interface TokenSummary {
  id: string;
  person: string;
  role: string;
  created: string;
  revoked?: string;
}

/** A token is 192 random bits, so a slow hash would add nothing. */
const hashOf = (token: string) => createHash("sha256").update(token).digest("hex");
const personOf = (typed: string) => typed.trim().normalize().toLowerCase();
const SHOWN = ["id", "person", "role", "created", "revoked"] as const;

function summaryOf(row: Omit<TokenSummary, "created" | "revoked"> & { created: number; revoked: number | null }) {
  const revoked = row.revoked === null ? undefined : new Date(row.revoked).toISOString();
  return { ...row, created: new Date(row.created).toISOString(), revoked };
}

export class Tokens {
  private readonly db: HubDatabase;
  private readonly together = pooled((hashes: string[]) => this.holders(hashes));

  constructor(db: HubDatabase) {
    this.db = db;
  }

  /** The token itself is returned this once, and never stored. */
  async create(name: string, typedRole: string): Promise<TokenSummary & { token: string }> {
    const person = personOf(name);
    if (!/^[\p{L}\p{N}][\p{L}\p{M}\p{N}._@+' -]{0,99}$/u.test(person))
      throw new InputError("Name the person with up to 100 letters, digits and . _ @ + -, as in ada@example.com");
    const role = ROLES.find((each) => each === typedRole.toLowerCase());
    if (!role) throw new InputError(`"${typedRole}" isn't a role. ${suggestion(typedRole, ROLES)}`);
    const token = `ceh_${newToken()}`;
    const hash = hashOf(token);
    const row = await this.db
      .insertInto("tokens")
      .values({ id: hash.slice(0, 12), hash, person, role, created: Date.now() })
      .returning(SHOWN)
      .executeTakeFirstOrThrow();
    return { ...summaryOf(row), token };
  }

  /** All of a person's tokens, or the one with this id. */
  async revoke(personOrId: string): Promise<TokenSummary[]> {
    const wanted = personOf(personOrId);
    const rows = await this.db
      .updateTable("tokens")
      .set({ revoked: Date.now() })
      .where("revoked", "is", null)
      .where((eb) => eb.or({ person: wanted, id: wanted, hash: hashOf(wanted) }))
      .returning(SHOWN)
      .execute();
    if (rows.length === 0)
      throw new InputError("No token in use has that person or id. To see them, run: constraints team token list");
    return rows.map(summaryOf);
  }

  async list(): Promise<TokenSummary[]> {
    const rows = await this.db.selectFrom("tokens").select(SHOWN).orderBy("person").orderBy("created").execute();
    return rows.map(summaryOf);
  }

  /** Asks the database each time, so a revocation holds on every hub at once. */
  async holder(token: string): Promise<Principal | undefined> {
    const hash = hashOf(token);
    return (await this.holders([hash])).get(hash);
  }

  /** The same check, batched with others, for addresses that have sent wrong tokens. */
  async doubtedHolder(token: string): Promise<Principal | undefined> {
    const hash = hashOf(token);
    return (await this.together(hash)).get(hash);
  }

  private async holders(hashes: string[]): Promise<Map<string, Principal>> {
    const rows = await this.db
      .selectFrom("tokens")
      .select(["hash", "person as name", "role"])
      .where((eb) => eb("hash", "=", eb.fn.any(eb.val(hashes))))
      .where("revoked", "is", null)
      .execute();
    return new Map(rows.map(({ hash, ...principal }) => [hash, principal]));
  }
}
