import { InputError } from "../../core/errors.ts";
import { excerpt } from "../../core/secrets/redact.ts";
import { callingAgent } from "../../project/calling-agent.ts";
import type { Project } from "../../project/project.ts";
import type { Store } from "../../store/store.ts";
import { checkEntry } from "./checked.ts";
import { type Author, type MemoryEntry, type MemoryVersion, scopeNamed, scopesOfSession } from "./remembered.ts";
import { Memories, type StoredEntry } from "./store/memories.ts";
import type { Acting, Imported, MemoryImportOptions } from "./types.ts";
import { explainUnwritable } from "./unwritable.ts";

const BATCH = 10_000;
const MOST_FORGOTTEN = 100;
/** SQLite tries a lock again every 100 ms. */
const PAUSE_MS = 110;
const ASK_FIRST = "If you are the person, or they asked for this, add --force. They confirm an agent's use of it.";

function entryOf({ scope, key, value, updated_at, saved_by, name }: MemoryEntry): MemoryEntry {
  return { scope, key, value, updated_at, saved_by, name };
}

/** Reads and changes remembered entries for one caller, within what that caller may do. */
export class EntryEditor {
  private readonly project: Project;
  private readonly author: Author;

  constructor(project: Project, { by, force }: Acting) {
    const host = callingAgent(project.runtime.variables)?.host;
    const isAgent = !force && (by ? by === "agent" : host !== undefined);
    this.project = project;
    this.author = isAgent ? { saved_by: "agent", name: host ?? "agent" } : { saved_by: "person", name: project.person };
  }

  /** With no scope, all that the caller may see. */
  list(scope?: string): Promise<MemoryEntry[]> {
    const named = scope === undefined ? this.ownScopes : [this.allowed(scope)];
    return this.reading([], (memories) => memories.list(named ?? memories.scopes()).map(entryOf));
  }

  forgotten(): Promise<MemoryEntry[]> {
    return this.reading([], (memories) =>
      memories.deleted(this.ownScopes ?? memories.scopes(), MOST_FORGOTTEN).flatMap((entry) => {
        const value = memories.history(entry).find((each) => each.value !== null)?.value;
        return value ? entryOf({ ...entry, value }) : [];
      }),
    );
  }

  withheld(): Promise<number> {
    const own = this.ownScopes;
    return this.reading(0, (memories) => (own ? memories.scopes().filter((scope) => !own.includes(scope)).length : 0));
  }

  async get(scope: string, key: string): Promise<MemoryEntry | undefined> {
    const named = this.allowed(scope);
    const found = await this.reading(undefined, (memories) => memories.find(named, key));
    return found && found.value !== null ? entryOf({ ...found, value: found.value }) : undefined;
  }

  history(scope: string, key: string): Promise<MemoryVersion[]> {
    const named = this.allowed(scope);
    return this.reading([], (memories) => {
      const found = memories.find(named, key);
      return found ? memories.history(found) : [];
    });
  }

  save(scope: string, key: string, value: string, seen?: number): Promise<void> {
    checkEntry({ scope, key, value });
    const named = this.allowed(scope);
    return this.writing((memories) => {
      const old = memories.find(named, key);
      if (seen !== undefined && old?.value && old.value !== value && old.updated_at !== seen)
        throw new InputError(
          seen === 0
            ? `"${key}" is in use already, for: ${excerpt(old.value)}\nChoose another name, or edit that one.`
            : `"${key}" has changed since you saw it, so nothing was saved.`,
        );
      this.change(memories, named, key, value);
    });
  }

  /** False if there was nothing to delete. */
  async delete(scope: string, key: string, purge = false): Promise<boolean> {
    if (!scope || !key) throw new InputError("scope and key are required");
    if (purge && this.author.saved_by === "agent") throw new InputError(`Purging can't be undone. ${ASK_FIRST}`);
    const named = this.allowed(scope);
    return this.writing((memories) => {
      const old = memories.find(named, key);
      if (old && old.value !== null) this.change(memories, named, key, null);
      if (old && purge) memories.eraseValues(old);
      return old !== undefined && old.value !== null;
    });
  }

  /** Brings back an earlier value: by default, the one before the last change. */
  restore(scope: string, key: string, revision?: number): Promise<string> {
    const named = this.allowed(scope);
    return this.writing((memories) => {
      const old = memories.find(named, key);
      const isWanted = (each: MemoryVersion) =>
        each.value !== null && (revision === undefined ? each.value !== old?.value : each.revision === revision);
      const value = old && memories.history(old).find(isWanted)?.value;
      if (!old || !value)
        throw new InputError(
          `"${key}" in scope "${named}" has no ${revision === undefined ? "earlier value" : `value at revision ${revision}`}. To see what it had, run: constraints memory history`,
        );
      if (old.value === null && outranks(old, this.author))
        throw new InputError(`A person deleted "${key}", so an agent can't bring it back unasked. ${ASK_FIRST}`);
      this.change(memories, named, key, value);
      return value;
    });
  }

  /** An entry stays as it is if it is newer than the file's, or a person's where the file's isn't. Only a person undoes a person's deletion. */
  async import(
    entries: (Pick<MemoryEntry, "scope" | "key" | "value"> & Partial<MemoryEntry>)[],
    onProgress?: MemoryImportOptions["onProgress"],
  ): Promise<Imported> {
    const now = this.project.runtime.now();
    const isPerson = this.author.saved_by === "person";
    const incoming = entries.map(({ scope, key, value, updated_at = now, saved_by, name }) => ({
      ...{ scope: this.allowed(scope), key, value, updated_at: Math.min(updated_at, now) },
      ...(isPerson && saved_by ? { saved_by, name: name ?? saved_by } : this.author),
    }));
    const result: Imported = { imported: 0, unchanged: 0, kept: [] };
    const take = (memories: Memories, entry: MemoryEntry) => {
      const old = memories.find(entry.scope, entry.key);
      const stays = (held: StoredEntry) =>
        held.value === null ? outranks(held, this.author) : held.updated_at > entry.updated_at || outranks(held, entry);
      if (old?.value === entry.value) result.unchanged++;
      else if (old && stays(old)) result.kept.push({ scope: entry.scope, key: entry.key });
      else {
        memories.write(old, entry, !isPerson);
        result.imported++;
      }
    };
    for (let at = 0; at < incoming.length; at += BATCH) {
      onProgress?.({ done: at, total: incoming.length, running: ["saving entries"] });
      // Hooks that are waiting for the store get their turn.
      if (at > 0) await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
      await this.writing((memories) => {
        for (const entry of incoming.slice(at, at + BATCH)) take(memories, entry);
      });
    }
    return result;
  }

  /** Undefined for a person, who has them all. */
  private get ownScopes(): string[] | undefined {
    return this.author.saved_by === "agent" ? scopesOfSession(this.project.environment.scope) : undefined;
  }

  /** An agent whose session has no scope of its own reaches only the shared ones. */
  private allowed(scope: string): string {
    if (!scope) throw new InputError("scope is required");
    const [named, own] = [scopeNamed(scope), this.ownScopes];
    if (own && !own.includes(named))
      throw new InputError(
        `The scope "${scope}" belongs to another session. This one has: ${own.join(", ")}. ${ASK_FIRST}`,
      );
    return named;
  }

  private change(memories: Memories, scope: string, key: string, value: string | null): void {
    const { author } = this;
    const old = memories.find(scope, key);
    const updated_at = this.project.runtime.now();
    if (old && old.value !== null && outranks(old, author)) {
      if (old.value === value) return;
      throw new InputError(`A person saved "${key}", so an agent can't change or delete it unasked. ${ASK_FIRST}`);
    }
    if (old?.value === value && old.saved_by === author.saved_by) memories.touch(old, updated_at);
    else memories.write(old, { scope, key, value, updated_at, ...author }, author.saved_by === "agent");
  }

  private async reading<Result>(none: Result, work: (memories: Memories) => Result): Promise<Result> {
    const store = await this.project.runtime.existingStore().catch(explainUnwritable(this.project));
    return store ? work(this.memoriesIn(store)) : none;
  }

  private writing<Result>(work: (memories: Memories) => Result): Promise<Result> {
    return this.project.runtime
      .store()
      .then((store) => store.exclusively(() => work(this.memoriesIn(store))))
      .catch(explainUnwritable(this.project));
  }

  private memoriesIn(store: Store): Memories {
    return new Memories(store, this.project.repository);
  }
}

function outranks(old: StoredEntry, { saved_by }: Author): boolean {
  return old.saved_by === "person" && saved_by === "agent";
}
