import { type Fields, fieldsOf, unpacked } from "../payload.ts";
import { tailOf } from "../transcript-tail.ts";

/** The record is near the end, but holds the command's whole output. */
const TAILS = [65_536, 8_000_000];

function recordIn(text: string, id: string): Fields | undefined {
  return text
    .split("\n")
    .filter((line) => line.includes(id) && line.includes("item_completed"))
    .map((line) => fieldsOf(fieldsOf(fieldsOf(unpacked(line)).payload).item))
    .findLast((item) => item.type === "CommandExecution" && item.id === id);
}

/** Codex's record of a finished command, which alone has its exit status. Empty if there is none. */
export function commandRecord(transcript: string | undefined, id: string | undefined): Fields {
  if (transcript === undefined || id === undefined) return {};
  try {
    for (const bytes of TAILS) {
      const record = recordIn(tailOf(transcript, bytes), id);
      if (record) return record;
    }
  } catch {
    // An ephemeral session has no transcript.
  }
  return {};
}
