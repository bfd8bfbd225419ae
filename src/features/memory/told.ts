import MurmurHash3 from "imurmurhash";
import { memoText } from "../../core/memo.ts";
import type { StoredEntry } from "./store/memories.ts";

const MOST_RECALLED = 24;

interface Fields {
  /** The newest change to any entry, when the session last looked. */
  revision: number;
  /** For each entry, in the same order: its id, the revision that was told, and the hash of its text. Flat lists parse fast. */
  ids: number[];
  revisions: number[];
  marks: number[];
  /** The hashes of unverified rules. */
  rules: number[];
  /** The entries that prompts were about, the latest first. */
  recalled?: number[];
  worker?: number;
  /** Text that is kept for a later event, because the agent takes none at the event that produced it. */
  waiting?: string;
}

/** Texts that say the same, but for letter case and punctuation, have the same hash. */
function hashOf(text: string): number {
  const gist = text.toLowerCase().replace(/[\s,.!]+/g, " ");
  return new MurmurHash3(gist.trim().replace(/^- /, "")).result();
}

const hashOfRule = memoText(hashOf);

/** A value such as "yes" says nothing without its key. */
export function hashOfEntry({ key, value }: StoredEntry): number {
  return hashOf(/\S\s+\S+\s+\S/.test(value ?? "") ? `${value}` : `${key} ${value}`);
}

/** What one session's agent has in its context, so that nothing is repeated and a change can be passed on. */
export class Told {
  readonly fields: Fields;

  constructor(json: string | null = null) {
    this.fields = json ? JSON.parse(json) : { revision: 0, ids: [], revisions: [], marks: [], rules: [] };
  }

  /** The agent was told this entry as it was before. */
  isOutdated({ id, revision }: StoredEntry): boolean {
    const { ids, revisions } = this.fields;
    return (revisions[ids.indexOf(id)] ?? revision) !== revision;
  }

  isUnseen(entry: StoredEntry): boolean {
    if (this.fields.ids.includes(entry.id)) return this.isOutdated(entry);
    return entry.value !== null && !this.fields.rules.includes(hashOfEntry(entry));
  }

  addEntry(entry: StoredEntry): void {
    const { ids, revisions, marks } = this.fields;
    const at = ids.indexOf(entry.id);
    if (at >= 0) for (const list of [ids, revisions, marks]) list.splice(at, 1);
    if (entry.value === null) return;
    ids.push(entry.id);
    revisions.push(entry.revision);
    marks.push(hashOfEntry(entry));
  }

  addRecalled(entries: StoredEntry[]): void {
    if (entries.length === 0) return;
    const ids = [...entries.map(({ id }) => id), ...(this.fields.recalled ?? [])];
    this.fields.recalled = [...new Set(ids)].slice(0, MOST_RECALLED);
  }

  hasRule(line: string): boolean {
    const hash = hashOfRule(line);
    return this.fields.rules.includes(hash) || this.fields.marks.includes(hash);
  }

  addRule(line: string): void {
    if (!this.hasRule(line)) this.fields.rules.push(hashOfRule(line));
  }

  /** False if it is the text that the agent has already. */
  setWorker(text: string): boolean {
    const [old, hash] = [this.fields.worker, new MurmurHash3(text).result()];
    this.fields.worker = hash;
    return old !== hash;
  }

  takeWaiting(): string | undefined {
    const { waiting } = this.fields;
    this.fields.waiting = undefined;
    return waiting;
  }
}
