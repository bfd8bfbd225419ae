import type { Violation } from "./violation.ts";

/** What each kind of event carries. Text is redacted before it gets here. */
export interface EventData {
  violation: Violation & { action: string; verdict: string; host?: string; agent?: string };
  /** Parts of a command that couldn't be turned into effects. */
  unresolved: { parts: { kind: string; source: string }[] };
  /** Paths that an action created, and existing ones that a shell command rewrote. */
  files: { created: string[]; rewritten: string[] };
  /** A shell command ended; it had started at this time. */
  command: { started: number };
  /** The person was told something, which needn't be repeated in this session. */
  notice: { text: string };
}

export type EventKind = keyof EventData;

export interface StoredEvent<Kind extends EventKind = EventKind> {
  /** Globally unique. An event whose id is already stored is dropped. */
  id: string;
  time: number;
  repository: string;
  kind: Kind;
  session?: string;
  rule?: string;
  data: EventData[Kind];
}

export interface EventQuery<Kind extends EventKind> {
  repository: string;
  kind: Kind;
  session?: string;
  rule?: string;
  since?: number;
  limit?: number;
}

export const DAY = 86_400_000;

/** How long each kind is kept, in days. Kinds that aren't listed are audit entries, which are never dropped. */
export const RETENTION: Partial<Record<EventKind, number>> = {
  violation: 400,
  unresolved: 30,
  files: 30,
  command: 30,
  notice: 30,
};
