import type { Unresolved } from "../core/effect.ts";
import type { Facts } from "../core/facts.ts";
import type { Holes } from "./expansion/holes.ts";

/** The part of a line's analysis that its simulated disk and inputs use. */
export interface LineState {
  readonly facts: Facts;
  readonly holes: Holes;
  steps: number;
  /** Registers what to mark as unsure if the current command may be skipped. */
  ifSkipped(doubt: () => void): void;
  giveUp(kind: Unresolved["kind"], source: string): void;
}
