import { closeSync, constants, fstatSync, openSync, readSync } from "node:fs";
import { type Fields, fieldsOf, unpacked } from "./payload.ts";

/** Enough for a long closing message and the few records that follow it. */
const LAST_RECORDS_BYTES = 262_144;

export function tailOf(file: string, bytes: number): string {
  const descriptor = openSync(file, constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    const { size } = fstatSync(descriptor);
    const buffer = Buffer.allocUnsafe(Math.min(size, bytes));
    return buffer.toString("utf8", 0, readSync(descriptor, buffer, 0, buffer.length, size - buffer.length));
  } finally {
    closeSync(descriptor);
  }
}

/** The last record of a JSON Lines transcript that `isWanted` picks. Empty if there is none. */
export function lastRecord(transcript: string | undefined, isWanted: (record: Fields) => boolean): Fields {
  if (transcript === undefined) return {};
  try {
    const lines = tailOf(transcript, LAST_RECORDS_BYTES).split("\n");
    return fieldsOf(unpacked(lines.findLast((line) => isWanted(fieldsOf(unpacked(line))))));
  } catch {
    // A person may have switched transcripts off.
    return {};
  }
}
