import type { Stats } from "node:fs";
import type { StoredEvent } from "../core/events/events.ts";
import { ancestors } from "../core/paths.ts";
import { redact } from "../core/secrets/redact.ts";

/** The file system's clock runs a little behind the process's. */
const SLACK_MS = 20;

/** What agents are known to have written, in any session. */
export interface AgentEdits {
  /**
   * The ids of a file's contents, from the present one back through edits that only agents made. The last is the
   * content that they started from, or null if an agent created the file.
   */
  versionsOf(path: string): (string | null)[];
  /** Someone else has changed the file's words since an agent's tool wrote it. */
  isEditedSince(path: string): boolean;
  /** An agent's call put the file here by moving or restoring content that no agent is known to have written. */
  isCarriedOver(path: string): boolean;
  /** The lines that no agent wrote. Undefined if no agent has changed the file. */
  personsLines(path: string): Promise<string[] | undefined>;
  /** Undefined unless each recorded change since that time was made by a call that named the file, one after another. */
  editsSince(path: string, time: number): EditSeries | undefined;
}

/** The ids of a file's content before and after some edits, or "" where there was no file. */
export interface EditSeries {
  before: string;
  after: string;
  sessions: (string | undefined)[];
}

/** Tells the files that an agent's session made from those that were there before, or that a person made meanwhile. */
export class SessionFiles {
  readonly edits: AgentEdits | undefined;
  private readonly created = new Map<string, number>();
  private readonly rewritten = new Set<string>();
  private readonly commands: StoredEvent<"command">[];

  constructor(files: StoredEvent<"files">[], commands: StoredEvent<"command">[], edits?: AgentEdits) {
    this.edits = edits;
    for (const { time, data } of files) {
      for (const path of data.created) this.created.set(path, time);
      for (const path of data.rewritten) this.rewritten.add(path);
    }
    this.commands = commands;
  }

  made(path: string, { birthtimeMs: born }: Stats): boolean {
    const stored = [...ancestors(redact(path))];
    // A file that was moved into the session's folder is older than that folder.
    if (
      stored.some((each) => this.created.has(each) && (born === 0 || born >= (this.created.get(each) ?? 0) - SLACK_MS))
    )
      return true;
    // What appeared while one of its commands ran is that command's output, unless it only replaced an older file.
    if (stored.some((each) => this.rewritten.has(each))) return false;
    return this.commands.some(({ time, data }) => born >= data.started - SLACK_MS && born <= time);
  }
}
