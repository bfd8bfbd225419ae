import type { EventKind, EventQuery, StoredEvent } from "./events.ts";

/**
 * An event has one indexed subject, by which it is looked up. For most kinds that is a rule, and the stored column
 * is named after that. These kinds have another subject, which the code calls by the name given here.
 */
const SUBJECT_NAMES = {
  delivery: "actionDigest",
  postponed: "call",
  started: "call",
  editing: "call",
  byproducts: "checkout",
  run: "pattern",
  did: "condition",
  approval: "name",
  trust: "textDigest",
  model: "modelDigest",
  answered: "address",
  transcript: "file",
  drafted: "observation",
  trace: "agent",
  occurrence: "mistake",
  vote: "origin",
  notice: "observation",
} as const satisfies Partial<Record<EventKind, string>>;

type Names = typeof SUBJECT_NAMES;
type SubjectName<Kind extends EventKind> = Kind extends keyof Names ? Names[Kind] : "rule";

/** The subject of an event of this kind, such as `{ pattern }` for a run. */
export type Subject<Kind extends EventKind> = { [Name in SubjectName<Kind>]?: string };

export type NamedEvent<Kind extends EventKind> = Omit<StoredEvent<Kind>, "rule"> & Subject<Kind>;
export type NamedQuery<Kind extends EventKind> = Omit<EventQuery<Kind>, "repository" | "rule"> & Subject<Kind>;

const nameOf = (kind: EventKind): string => SUBJECT_NAMES[kind as keyof Names] ?? "rule";

/** Moves the subject of an event or a query to the column that it is stored in. */
export function toStored<Value extends { kind: EventKind }>(value: Value): Value & { rule?: string } {
  const { [nameOf(value.kind)]: rule, ...rest }: Record<string, unknown> = value;
  return { ...rest, rule } as Value & { rule?: string };
}

export function fromStored<Kind extends EventKind>({ rule, ...event }: StoredEvent<Kind>): NamedEvent<Kind> {
  return { ...event, [nameOf(event.kind)]: rule } as NamedEvent<Kind>;
}
