import { messageOf } from "../core/errors.ts";
import { fromStored, type NamedEvent, type NamedQuery, type Subject, toStored } from "../core/events/event-subjects.ts";
import type { EventData, EventKind, NewEvent } from "../core/events/events.ts";
import { cleanEvent, cleanStop } from "../core/events/stored-text.ts";
import { OutOfTime } from "../core/out-of-time.ts";
import type { Runtime } from "./runtime.ts";

export type HistoryEntry<Kind extends EventKind = EventKind> = Subject<Kind> & {
  kind: Kind;
  data: EventData[Kind];
  session?: string;
  time?: number;
  /** Entries with the same key, kind, subject and session are one event. */
  key?: string;
};

let cryptoModule: Promise<typeof import("node:crypto")> | undefined;

/** Node's crypto module is slow to load, and the bundle copies its exports at each `import()`. */
function loadCrypto(): Promise<typeof import("node:crypto")> {
  cryptoModule ??= import("node:crypto");
  return cryptoModule;
}

export async function digestOf(text: string): Promise<string> {
  return (await loadCrypto()).createHash("sha256").update(text).digest("hex").slice(0, 32);
}

interface HistoryOptions {
  person(): string;
  onRecord(kind: EventKind): Promise<unknown>;
}

/** One repository's part of the history. */
export class ProjectHistory {
  /** Why something couldn't be stored or read, for the person to hear. */
  readonly failures = new Set<string>();
  private readonly runtime: Runtime;
  private readonly repository: string;
  private readonly options: HistoryOptions;

  constructor(runtime: Runtime, repository: string, options: HistoryOptions) {
    this.options = options;
    this.runtime = runtime;
    this.repository = repository;
  }

  /** False if it was stored before. Otherwise `alongside` runs before it is committed, so no crash can skip that. */
  async append<Kind extends EventKind>(entry: HistoryEntry<Kind>, alongside?: () => void): Promise<boolean> {
    const [store, event] = [await this.runtime.store(), await this.eventOf(entry)];
    const append = () => {
      const added = store.append(event);
      if (added) alongside?.();
      return added;
    };
    const isNew = alongside ? store.exclusively(append) : append();
    if (isNew) await this.options.onRecord(entry.kind);
    return isNew;
  }

  /** Every event is made here, so that none is stored with a secret. */
  async eventOf<Kind extends EventKind>(named: HistoryEntry<Kind>): Promise<NewEvent> {
    const { kind, session, rule, data, key, time = this.runtime.now() } = toStored(named);
    const entry = { kind, session, rule, data };
    const id = key === undefined ? (await loadCrypto()).randomUUID() : await this.idOf({ ...entry, key });
    return cleanEvent({ ...entry, id, time, repository: this.repository });
  }

  /** Newest first. */
  async events<Kind extends EventKind>(query: NamedQuery<Kind>): Promise<NamedEvent<Kind>[]> {
    return (
      (await this.runtime.existingStore())
        ?.events<Kind>({ ...toStored(query), repository: this.repository })
        .map(fromStored) ?? []
    );
  }

  async last<Kind extends EventKind>(query: NamedQuery<Kind>): Promise<NamedEvent<Kind> | undefined> {
    return (await this.events({ ...query, limit: 1 }))[0];
  }

  /** The event that was stored under a key. */
  async keyed<Kind extends EventKind>(kind: Kind, key: string): Promise<NamedEvent<Kind> | undefined> {
    return this.last({ kind, id: await this.idOf({ kind, key }) } as NamedQuery<Kind>);
  }

  async count<Kind extends EventKind>(query: NamedQuery<Kind>): Promise<number> {
    return (await this.runtime.existingStore())?.count({ ...toStored(query), repository: this.repository }) ?? 0;
  }

  /** For each subject: how many events it has, and when the last one was. */
  async tally<Kind extends EventKind>(query: NamedQuery<Kind>): Promise<Map<string, { count: number; last: number }>> {
    return (
      (await this.runtime.existingStore())?.tally({ ...toStored(query), repository: this.repository }) ?? new Map()
    );
  }

  /** Returns undefined if the store fails. That changes no verdict, and the person is told. */
  async tolerate<Value>(work: Promise<Value>): Promise<Value | undefined> {
    try {
      return await work;
    } catch (error) {
      if (error instanceof OutOfTime && this.runtime.shared) throw error;
      this.report(error);
      return undefined;
    }
  }

  /** For records that the reply doesn't depend on. The daemon makes them once it has replied. */
  later(work: () => Promise<unknown>): Promise<void> {
    return this.tolerate(this.runtime.deferred.add(work));
  }

  appendLater<Kind extends EventKind>(entry: HistoryEntry<Kind>): Promise<void> {
    const time = this.runtime.now();
    return this.later(() => this.append({ time, ...entry }));
  }

  report(error: unknown): unknown {
    this.failures.add(`Nothing is being recorded: ${messageOf(error)}`);
    return error;
  }

  /** Makes a person's change under the store's write lock, and records a permanent audit entry for it. */
  async audited<Result>(
    rule: string | undefined,
    reason: string | undefined,
    change: () => [what: string, Result],
  ): Promise<Result> {
    const store = await this.runtime.store();
    const data = cleanStop({ what: "", reason, by: this.options.person() });
    const event = await this.eventOf({ kind: "change", rule, data });
    let made: string | undefined;
    try {
      return store.exclusively(() => {
        const [what, result] = change();
        made = what;
        store.append({ ...event, data: { ...data, what } });
        return result;
      });
    } catch (error) {
      if (made === undefined) throw error;
      throw new Error(`The change was made (${made}), but its audit entry can't be stored: ${messageOf(error)}`);
    }
  }

  private idOf({
    kind,
    session,
    rule,
    key,
  }: Pick<NewEvent, "kind" | "session" | "rule"> & { key: string }): Promise<string> {
    return digestOf(JSON.stringify([this.repository, session, kind, rule, key]));
  }
}
