import type { EventKind, StoredEvent } from "../../core/events/events.ts";
import type { NextAction } from "./types.ts";

export const NEXT_ACTION_KINDS = [
  "consented",
  "overridden",
  "kept",
  "sequel",
  "violation",
  "turn",
] as const satisfies EventKind[];

/** Of each kind, the first event after a stop in its session. */
export type LaterEvent = {
  [Kind in (typeof NEXT_ACTION_KINDS)[number]]?: Pick<StoredEvent<Kind>, "seq" | "rule" | "data">;
};

export function nextActionOf(
  stop: Pick<StoredEvent<"violation">, "rule" | "data">,
  after: LaterEvent,
): NextAction | undefined {
  const { consented, overridden, kept, sequel, violation, turn } = after;
  if (consented && consented.data.call === stop.data.call) return { outcome: "approved" };
  // A person overrides in a prompt, which ends the turn.
  if (overridden?.data.action === stop.data.action) return { outcome: "overridden", reason: overridden.data.reason };
  const [first] = [kept, sequel, violation, turn].flatMap((event) => event ?? []).sort((a, b) => a.seq - b.seq);
  if (!first) return undefined;
  if (first === turn) return { outcome: "ended its turn" };
  if (first === violation)
    return { outcome: violation.rule === stop.rule ? "retried" : "stopped again", action: violation.data.action };
  const inTurn = (event?: { seq: number }) => event !== undefined && event.seq < (turn?.seq ?? Infinity);
  return { outcome: inTurn(kept) ? "corrected" : "moved on", action: inTurn(sequel) ? sequel?.data.action : undefined };
}
