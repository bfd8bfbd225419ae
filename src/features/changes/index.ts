import { callingAgent } from "../../project/calling-agent.ts";
import { UseCases } from "../../project/use-cases.ts";
import type { CallDiff, CallSummary, Undone, UndoOptions } from "./types.ts";

export type * from "./types.ts";

/**
 * What agents' calls did to files, and putting that back. A call is named by its id, or by the first four or more characters of it.
 *
 * @example
 * const [last] = await engine.changes.list();
 * const { skipped } = await engine.changes.undo(last.id, { files: [".env"] });
 */
export class Changes extends UseCases {
  /** Newest first. */
  async list(): Promise<CallSummary[]> {
    return (await import("./summaries.ts")).listCalls(await this.open([]));
  }

  /** The content of a file that a rule forbids reading is left out. */
  async diff(id: string): Promise<CallDiff> {
    return (await import("./summaries.ts")).diffOfCall(await this.open(), id);
  }

  /** With no id, undoes the last call, or the last that changed one of `files`. */
  async undo(id?: string, options: UndoOptions = {}): Promise<Undone> {
    const project = await this.open([]);
    const agent = options.by === "person" ? undefined : callingAgent(project.runtime.variables);
    const undoer = { cwd: project.environment.cwd, agent };
    return (await import("./undo/undo.ts")).undoCall(project, id, options, undoer);
  }

  /** Where the copies are and how many bytes they take: this repository's, or with `all` every repository's. */
  async stored({ all = false } = {}): Promise<{ folder: string; bytes: number }> {
    return (await import("./store.ts")).storedCopies(await this.open([]), all);
  }

  /** Deletes the copies and the record of calls, after which nothing can be undone. */
  async deleteStored({ all = false } = {}): Promise<void> {
    const { folder } = await this.stored({ all });
    await (await import("node:fs/promises")).rm(folder, { recursive: true, force: true });
  }
}
