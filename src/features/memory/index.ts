import { InputError } from "../../core/errors.ts";
import { STATES } from "../../core/rule/constraint.ts";
import { UseCases } from "../../project/use-cases.ts";
import type { Draft } from "../drafting/index.ts";
import type { EntryEditor } from "./entries.ts";
import type { MemoryEntry, MemoryVersion } from "./remembered.ts";
import type { Acting, Imported, MemoryImportOptions, MemoryReview } from "./types.ts";

export type * from "./types.ts";

export type { MemoryEntry, MemoryVersion };

/**
 * Remembered preferences. A scope is `global`, `project`, or the key of a session or a user.
 *
 * @example
 * await engine.memory.save("global", "reply_style", "Keep replies concise");
 * const entries = await engine.memory.list("global");
 */
export class Memory extends UseCases {
  /** Newest first, and never cut short. With no scope, a person gets all scopes, and an agent those of its session. */
  async list(scope?: string, acting: Acting = {}): Promise<MemoryEntry[]> {
    return (await this.keeper(acting)).list(scope);
  }

  /** The latest deletions that `restore` can undo. Each has its last value, and the time and author of the deletion. */
  async forgotten(acting: Acting = {}): Promise<MemoryEntry[]> {
    return (await this.keeper(acting)).forgotten();
  }

  /** How many scopes `list` leaves out for this caller. */
  async withheld(acting: Acting = {}): Promise<number> {
    return (await this.keeper(acting)).withheld();
  }

  async get(scope: string, key: string, acting: Acting = {}): Promise<MemoryEntry | undefined> {
    return (await this.keeper(acting)).get(scope, key);
  }

  /** `seen` is the entry's `updated_at` as the caller saw it, or 0 for a new entry. Any other value is then kept. */
  async save(scope: string, key: string, value: string, options: Acting & { seen?: number } = {}): Promise<void> {
    return (await this.keeper(options)).save(scope, key, value, options.seen);
  }

  /** False if there was nothing to delete. `purge` erases the earlier values too, so it can't be undone. */
  async delete(scope: string, key: string, options: Acting & { purge?: boolean } = {}): Promise<boolean> {
    return (await this.keeper(options)).delete(scope, key, options.purge);
  }

  /** Newest first. */
  async history(scope: string, key: string, acting: Acting = {}): Promise<MemoryVersion[]> {
    return (await this.keeper(acting)).history(scope, key);
  }

  /** Undoes a deletion or an overwrite, or goes back to a revision. Returns the value. */
  async restore(scope: string, key: string, options: Acting & { revision?: number } = {}): Promise<string> {
    return (await this.keeper(options)).restore(scope, key, options.revision);
  }

  /** Takes what `list` gives, or OpenBee's `get`, as JSON text. `source` names that text in errors. */
  async import(text: string, source: string, options: MemoryImportOptions = {}): Promise<Imported> {
    const entries = (await import("./exchange.ts")).entriesIn(text, source, options.scope);
    return (await this.keeper(options)).import(entries, options.onProgress);
  }

  async review(scope?: string, acting: Acting = {}): Promise<MemoryReview> {
    const { runtime } = await this.open([]);
    return (await import("./review.ts")).review(await this.list(scope, acting), runtime.now());
  }

  /** Drafts the rules that would enforce an entry: none, if nothing in it can be checked. `preview` writes nothing. */
  async draft(scope: string, key: string, options: Acting & { preview?: boolean } = {}): Promise<Draft[]> {
    const entry = await this.get(scope, key, options);
    if (!entry) throw new InputError(`"${key}" isn't remembered in scope "${scope}". Run: constraints memory list`);
    const { draftsFor } = await import("./enforcing.ts");
    return draftsFor(await this.open(STATES), entry.value, { source: `remembered: ${key}`, preview: options.preview });
  }

  private async keeper(acting: Acting): Promise<EntryEditor> {
    return new (await import("./entries.ts")).EntryEditor(await this.open([]), acting);
  }
}
