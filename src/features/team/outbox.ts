import { messageOf } from "../../core/errors.ts";
import type { StoredEvent } from "../../core/events/events.ts";
import { writeAtomically } from "../../files/text.ts";
import type { Project } from "../../project/project.ts";
import type { Destination } from "../../rules/team/membership.ts";
import type { AuditProgress as Going } from "../audit/audit.ts";
import { progressFile, progressOf, type SyncChannel, type SyncProgress } from "./progress.ts";
import { LIMITS, SHARED_KINDS, type SharedEvent } from "./protocol.ts";
import { ServerRefusal } from "./request.ts";
import { Sharing } from "./shareable.ts";
import { countUnsent, type Unsent, unsentEvents } from "./store/outbox.ts";

export type Send<Item> = (items: Item[]) => Promise<unknown>;

export type OutboxStatus = Omit<SyncProgress, "cursor" | "named"> & { url: string; waiting: number };

/** These answers may be about what was sent. A firewall in front of a hub answers 403 to a body that it dislikes. */
const NEVER_ACCEPTED = [400, 403, 413, 422];

/** A failure that lasts this long is more than a restart or a short time offline. */
const STALLED_MS = 4 * 3_600_000;
const LONGEST_PAUSE_MS = 3_600_000;

/** One repository's events on their way to one destination. Progress is saved after each batch is acknowledged. */
export class Outbox {
  private readonly project: Project;
  private readonly destination: Destination;
  private readonly file: string;
  private readonly sharing: Sharing;
  private progress: SyncProgress;

  constructor(project: Project, channel: SyncChannel, destination: Destination) {
    this.project = project;
    this.destination = destination;
    this.file = progressFile(project, channel);
    this.sharing = new Sharing(project);
    this.progress = progressOf(project, channel);
  }

  async status(): Promise<OutboxStatus> {
    const { cursor: _, named: __, ...progress } = this.progress;
    const store = await this.project.runtime.existingStore();
    return { url: this.destination.url, waiting: store ? countUnsent(store, this.unsent) : 0, ...progress };
  }

  /** The next batch, exactly as it would be sent. */
  async pending(): Promise<SharedEvent[]> {
    return this.shared(await this.next());
  }

  rewind(): void {
    this.progress = { sent: 0, refused: 0 };
  }

  /** Runs one exchange with the destination, and remembers how it ended. */
  async attempt(exchange: () => Promise<void>): Promise<OutboxStatus> {
    const now = (later = 0) => new Date(this.project.runtime.now() + later).toISOString();
    const { paused_until = "" } = this.progress;
    // If it is further off than any pause, the clock was set back.
    if (now() < paused_until && paused_until <= now(LONGEST_PAUSE_MS)) return this.status();
    this.progress.paused_until = undefined;
    try {
      await exchange();
      this.save({ error: undefined, failing_since: undefined, stalled: undefined, last_sync: now() });
    } catch (error) {
      const { failing_since = now() } = this.progress;
      const isShutOut = error instanceof ServerRefusal && error.status === 401;
      const stalled = isShutOut || Date.parse(now()) - Date.parse(failing_since) >= STALLED_MS || undefined;
      const pause = error instanceof ServerRefusal ? error.pause : undefined;
      const paused_until = pause ? now(Math.min(pause, LONGEST_PAUSE_MS)) : undefined;
      this.save({ error: messageOf(error), failing_since, stalled, paused_until });
    }
    return this.status();
  }

  async drain(send: Send<SharedEvent>, onProgress?: (progress: Going) => void): Promise<void> {
    const total = onProgress ? (await this.status()).waiting : 0;
    let done = 0;
    for (let stored = await this.next(); stored.length > 0; stored = await this.next()) {
      const { seq, id } = stored.at(-1) as StoredEvent;
      onProgress?.({ done, total: Math.max(total, done), running: ["sending events"] });
      done += stored.length;
      await this.send(await this.shared(stored), send, { cursor: { seq, id } });
    }
  }

  /** Sends the items whose names it hasn't sent before. False if there were none. */
  async drainNamed<Item>(items: Map<string, Item>, send: Send<Item>): Promise<boolean> {
    const unsent = this.unsentOf(items);
    for (let at = 0; at < unsent.length; at += LIMITS.events) {
      const batch = new Map(unsent.slice(at, at + LIMITS.events));
      await this.send([...batch.values()], send, { named: [...(this.progress.named ?? []), ...batch.keys()] });
    }
    return unsent.length > 0;
  }

  unsentOf<Item>(items: Map<string, Item>): [string, Item][] {
    const sent = new Set(this.progress.named);
    return [...items].filter(([name]) => !sent.has(name));
  }

  private async send<Item>(items: Item[], send: Send<Item>, reached: Partial<SyncProgress>): Promise<void> {
    const refusals = items.length > 0 ? await deliver(items, send) : [];
    const { sent, refused, last_refusal } = this.progress;
    this.save({
      ...reached,
      sent: sent + items.length - refusals.length,
      refused: refused + refusals.length,
      last_refusal: refusals.at(-1) ?? last_refusal,
    });
  }

  private get unsent(): Unsent {
    const { repository } = this.project;
    return { repository, kinds: SHARED_KINDS, since: Date.parse(this.destination.since), cursor: this.progress.cursor };
  }

  private async next(): Promise<StoredEvent[]> {
    const store = await this.project.runtime.existingStore();
    return store ? unsentEvents(store, this.unsent, LIMITS.events) : [];
  }

  private async shared(stored: StoredEvent[]): Promise<SharedEvent[]> {
    const events: SharedEvent[] = [];
    for (const each of stored) {
      const event = await this.sharing.of(each).catch((error) => {
        this.progress.refused++;
        this.progress.last_refusal = `event ${each.id} is damaged: ${messageOf(error)}`;
      });
      if (event) events.push(event);
    }
    return events;
  }

  private save(changes: Partial<SyncProgress>): void {
    Object.assign(this.progress, changes);
    writeAtomically(this.file, JSON.stringify(this.progress), 0o600);
  }
}

/** Halves a refused batch until it finds the events at fault, and returns why each of those was refused. */
export async function deliver<Item>(events: Item[], send: Send<Item>): Promise<string[]> {
  try {
    await send(events);
    return [];
  } catch (error) {
    if (!(error instanceof ServerRefusal && NEVER_ACCEPTED.includes(error.status))) throw error;
    if (events.length === 1) {
      // If even an empty batch is refused, the event isn't at fault, and it waits.
      await send([]);
      return [error.message];
    }
    const half = events.length >> 1;
    return [...(await deliver(events.slice(0, half), send)), ...(await deliver(events.slice(half), send))];
  }
}
