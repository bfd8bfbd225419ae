import type { Data } from "./setup/data.ts";

export interface Row {
  measure: string;
  ours: string;
  peer?: string;
  ratio?: string;
  target?: string;
  met?: boolean;
  note?: string;
  misses?: string[];
  /** The lines of a table of its own, with the details. */
  table?: string[];
}

export type Measure = (data: Data) => Promise<Row[]>;

export function count(value: number): string {
  return value.toLocaleString("en-US");
}

export function duration(ms: number): string {
  return ms >= 1000 ? `${(ms / 1000).toFixed(2)} s` : `${ms.toFixed(1)} ms`;
}

export function share(part: number, whole: number): string {
  return `${count(part)} (${((100 * part) / whole).toFixed(2)}%)`;
}

export function speedRow(measure: string, oursMs: number, peerMs: number, timesFaster: number): Row {
  const ratio = peerMs / oursMs;
  return {
    measure,
    ours: duration(oursMs),
    peer: duration(peerMs),
    ratio: ratio >= 1 ? `${ratio.toFixed(2)}× faster` : `${(1 / ratio).toFixed(2)}× slower`,
    target: timesFaster === 1 ? "no slower" : `≥ ${timesFaster}× faster`,
    met: ratio >= timesFaster,
  };
}

/** A history grows a hundredfold, and the time may at most triple. */
export const [FEW, MANY] = [10_000, 1_000_000];

export function growthRow(measure: string, few: number, many: number, note?: string): Row {
  return {
    measure: `${measure}, ${count(MANY)} events`,
    ours: duration(many),
    ratio: `${(many / few).toFixed(1)}× its time with ${count(FEW)} (${duration(few)})`,
    target: "≤ 3×",
    met: many <= 3 * few,
    note,
  };
}

/** One job at sizes that are each ten times the last. Its time may grow as fast, and no faster. */
export function tenfoldRow(measure: string, sizes: number[], times: number[]): Row {
  const growth = Math.max(...times.slice(1).map((time, at) => time / (times[at] ?? Number.NaN)));
  return {
    measure: `${measure}: ${sizes.map(count).join("; ")}`,
    ours: times.map(duration).join(", "),
    ratio: `at most ${growth.toFixed(1)}× the time at ten times the size`,
    target: "≤ 10×",
    met: growth <= 10,
  };
}
