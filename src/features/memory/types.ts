import type { AuditProgress } from "../audit/audit.ts";
import type { Author, MemoryEntry } from "./remembered.ts";

/** Who is calling. An agent can't change a person's entry, nor reach the scope of another session. */
export interface Acting {
  /** Defaults to `agent` in a process that an agent's host started, and to `person` elsewhere. */
  by?: Author["saved_by"];
  /** The person has confirmed an agent's call, so it counts as theirs. */
  force?: boolean;
}

export interface MemoryImportOptions extends Acting {
  scope?: string;
  onProgress?(progress: AuditProgress): void;
}

export interface Imported {
  imported: number;
  unchanged: number;
  /** Entries that were left as they are, being newer than the file's, or a person's. */
  kept: { scope: string; key: string }[];
}

export interface MemoryReview {
  /** Not saved, nor saved again, for 90 days. */
  stale: MemoryEntry[];
  /** Groups with the same key, or mostly the same words. */
  duplicates: MemoryEntry[][];
}
