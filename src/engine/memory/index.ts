import { STATES } from "../../core/constraint.ts";
import { InputError } from "../../core/errors.ts";
import type { Author, MemoryEntry, MemoryVersion } from "../../core/remembered.ts";
import { Area } from "../area.ts";
import type { Progress } from "../audit/audit.ts";
import type { Draft } from "../drafting/index.ts";
import type { Keeper } from "./keeper.ts";

export type { MemoryEntry, MemoryVersion };

/** Who is calling. An agent can't change a person's entry, nor reach the scope of another session. */
export interface Acting {
  /** Defaults to `agent` in a process that an agent's host started, and to `person` elsewhere. */
  by?: Author["saved_by"];
  /** The person has confirmed an agent's call, so it counts as theirs. */
  force?: boolean;
}

export interface MemoryImportOptions extends Acting {
  scope?: string;
  onProgress?(progress: Progress): void;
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

/**
 * Remembered preferences. A scope is `global`, `project`, or the key of a session or a user.
 *
 * @example
 * await engine.memory.save("global", "reply_style", "Keep replies concise");
 * const entries = await engine.memory.list("global");
 */
export class Memory extends Area {
  /** Newest first, and never cut short. With no scope, a person gets all scopes, and an agent those of its session. */
  async list(scope?: string, acting: Acting = {}): Promise<MemoryEntry[]> {
    return (await this.keeper(acting)).list(scope);
  }

  /** How many scopes `list` leaves out for this caller. */
  async withheld(acting: Acting = {}): Promise<number> {
    return (await this.keeper(acting)).withheld();
  }

  async get(scope: string, key: string, acting: Acting = {}): Promise<MemoryEntry | undefined> {
    return (await this.keeper(acting)).get(scope, key);
  }

  async save(scope: string, key: string, value: string, acting: Acting = {}): Promise<void> {
    return (await this.keeper(acting)).save(scope, key, value);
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

  private async keeper(acting: Acting): Promise<Keeper> {
    return new (await import("./keeper.ts")).Keeper(await this.open([]), acting);
  }
}
