import type { Trace } from "../../../core/events/observation.ts";
import { complaintsIn } from "./diagnosis.ts";
import { ORDINARY } from "./misuse.ts";
import { FAULT_SIGNS } from "./skipped.ts";
import { ASKS_CI, COMPLAINT } from "./trace.ts";

const SIGNS = [...FAULT_SIGNS, /error|fatal|denied/i];
const MOST = { lines: 12, length: 300 };
/** A longer output is more than an error message. */
const MESSAGE_LINES = 2;

/** All that a detector reads of a command's output. The rest may be a file's content, and is never stored. */
export function gistOf(trace: Trace): string {
  const { outcome, text, output = "" } = trace;
  const complaints = complaintsIn(trace);
  if (outcome !== "failed" && !ASKS_CI.test(text)) return complaints.join("\n") || (COMPLAINT.exec(output)?.[0] ?? "");
  const lines = output.trim().split(/\r?\n/);
  if (lines.length <= MESSAGE_LINES) return lines.map((line) => line.slice(0, MOST.length)).join("\n");
  const telling = SIGNS.flatMap((sign) => lines.filter((line) => sign.test(line)).slice(0, MOST.lines));
  const kept = [
    ...complaints,
    ...lines.filter((line) => telling.includes(line)),
    ORDINARY.exec(output)?.[0] ?? "\u2026",
  ];
  return [...new Set(kept.map((line) => line.slice(0, MOST.length)))].join("\n");
}
