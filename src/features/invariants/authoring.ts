import type { Time } from "./timeline/minutes.ts";

export type { Time as HistoryTime };

// biome-ignore lint/suspicious/noExplicitAny: a history holds any JSON, and its author knows which.
type Json = any;

/** A history, as an invariant reads it. All that it gives is frozen. */
export interface InvariantContext<State = Json> {
  /** The selected time, in minutes. By default, the end. */
  readonly time: number;
  /** Each time of the history, and the selected one. With an id, just the first and those at which it changes. */
  times(id?: string, property?: string): number[];
  /** Looks in `objects`, then `locations`; in a state that has neither, at its top. */
  get(id: string, property?: string): Json;
  getAt(time: Time, id: string, property?: string): Json;
  state(): State;
  stateAt(time: Time): State;
}

/** A violation, as a check returns it. */
export interface InvariantFinding {
  message?: string;
  /** Defaults to `error`, the only one that fails a run. */
  severity?: "error" | "warning" | "info";
  time?: Time;
  objects?: string[];
  property?: string;
  observed?: unknown;
  expected?: unknown;
  /** Defaults to the invariant's id. */
  constraint_id?: string;
}

export type InvariantCheck<State = Json> = (
  context: InvariantContext<State>,
) => InvariantFinding | (InvariantFinding | null | undefined | false)[] | null | undefined;

/**
 * @example
 * export const stock: Invariant = {
 *   id: "stock",
 *   statement: "Stock never goes negative",
 *   check: ({ times, getAt }) =>
 *     times().filter((time) => getAt(time, "resin", "quantity") < 0).map((time) => ({ time, objects: ["resin"] })),
 * };
 */
export interface Invariant<State = Json> {
  id?: string;
  /** What must hold, in plain language. */
  statement?: string;
  check: InvariantCheck<State>;
}

/** From `from`, up to but not including `to`. By default, all of the history. */
export interface MutationSpan {
  from?: Time;
  to?: Time;
}

/** Reads the healthy history, and says how a copy of it differs. */
export interface MutationContext<State = Json> extends InvariantContext<State> {
  /** Gives a property a value, or the result of a function of its old value. */
  set(id: string, property: string, value: unknown, span?: MutationSpan): void;
  /** Applies a JSON merge patch to each state. */
  patch(changes: object, span?: MutationSpan): void;
}

/**
 * @example
 * export const leak: HistoryMutation = {
 *   name: "The tank leaks at noon",
 *   caught_by: "balance",
 *   mutate: ({ set }) => set("tank", "quantity", (litres: number) => litres - 5, { from: "12:00" }),
 * };
 */
export interface HistoryMutation<State = Json> {
  name?: string;
  /** The id of the invariant that must reject it. */
  caught_by: string;
  mutate(history: MutationContext<State>): void;
}
