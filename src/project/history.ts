import { fromStored, type NamedEvent, type NamedQuery, type Subject, toStored } from "../core/events/event-subjects.ts";
import type { EventData, EventKind, NewEvent } from "../core/events/events.ts";
import { cleanEvent } from "../core/events/stored-text.ts";
import type { Runtime } from "./runtime.ts";

export type Entry<Kind extends EventKind = EventKind> = Subject<Kind> & {
  kind: Kind;
  data: EventData[Kind];
  session?: string;
  time?: number;
  /** Entries with the same key, kind, subject and session are one event. */
  key?: string;
};

/** Identifies a text without holding it. Node's crypto module is slow to load, so only what is stored pays for it. */
export async function digestOf(text: string): Promise<string> {
  return (await import("node:crypto")).createHash("sha256").update(text).digest("hex").slice(0, 32);
}

/** One repository's part of the history. */
export class Journal {
  private readonly runtime: Runtime;
  private readonly repository: string;

  constructor(runtime: Runtime, repository: string) {
    this.runtime = runtime;
    this.repository = repository;
  }

  /** False if it was stored before. Otherwise `alongside` runs before it is committed, so no crash can skip that. */
  async append<Kind extends EventKind>(entry: Entry<Kind>, alongside?: () => void): Promise<boolean> {
    const [store, event] = [await this.runtime.store(), await this.eventOf(entry)];
    const append = () => {
      const added = store.append(event);
      if (added) alongside?.();
      return added;
    };
    const isNew = alongside ? store.exclusively(append) : append();
    if (isNew) await this.runtime.courier.recorded(this.repository, entry.kind);
    return isNew;
  }

  /** Every event is made here, so that none is stored with a secret. */
  async eventOf<Kind extends EventKind>(named: Entry<Kind>): Promise<NewEvent> {
    const { kind, session, rule, data, key, time = this.runtime.now() } = toStored(named);
    const entry = { kind, session, rule, data };
    const id = key === undefined ? (await import("node:crypto")).randomUUID() : await this.idOf({ ...entry, key });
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

  private idOf({
    kind,
    session,
    rule,
    key,
  }: Pick<NewEvent, "kind" | "session" | "rule"> & { key: string }): Promise<string> {
    return digestOf(JSON.stringify([this.repository, session, kind, rule, key]));
  }
}
