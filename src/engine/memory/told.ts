import MurmurHash3 from "imurmurhash";
import { memoText } from "../../core/memo.ts";
import type { StoredEntry } from "../../store/memories.ts";

interface Fields {
  /** The newest change to any entry, when the session last looked. */
  revision: number;
  /** By id: the revision that was told, and the mark of its text. */
  entries: Record<number, [revision: number, mark: number]>;
  /** The marks of unverified rules. */
  rules: number[];
  worker?: number;
  /** Text that the host couldn't carry when it was due. */
  waiting?: string;
}

/** Texts that say the same, but for letter case and punctuation, have the same mark. */
function markOf(text: string): number {
  const gist = text.toLowerCase().replace(/[\s,.!]+/g, " ");
  return new MurmurHash3(gist.trim().replace(/^- /, "")).result();
}

const markOfRule = memoText(markOf);

/** A value such as "yes" says nothing without its key. */
function markOfEntry({ key, value }: StoredEntry): number {
  return markOf(/\S\s+\S+\s+\S/.test(value ?? "") ? `${value}` : `${key} ${value}`);
}

/** What one session's agent has in its context, so that nothing is repeated and a change can be passed on. */
export class Told {
  readonly fields: Fields;
  private readonly marks: Set<number>;

  constructor(json: string | null = null) {
    this.fields = json ? JSON.parse(json) : { revision: 0, entries: {}, rules: [] };
    this.marks = new Set([...this.fields.rules, ...Object.values(this.fields.entries).map(([, mark]) => mark)]);
  }

  get entryIds(): number[] {
    return Object.keys(this.fields.entries).map(Number);
  }

  /** The agent was told this entry as it was before. */
  isOutdated({ id, revision }: StoredEntry): boolean {
    return (this.fields.entries[id]?.[0] ?? revision) !== revision;
  }

  isNews(entry: StoredEntry): boolean {
    return this.isOutdated(entry) || (entry.value !== null && !this.marks.has(markOfEntry(entry)));
  }

  addEntry(entry: StoredEntry): void {
    const { entries } = this.fields;
    const [, old] = entries[entry.id] ?? [];
    if (old !== undefined) this.marks.delete(old);
    if (entry.value === null) return void delete entries[entry.id];
    entries[entry.id] = [entry.revision, markOfEntry(entry)];
    this.marks.add(markOfEntry(entry));
  }

  hasRule(line: string): boolean {
    return this.marks.has(markOfRule(line));
  }

  addRule(line: string): void {
    if (this.hasRule(line)) return;
    this.fields.rules.push(markOfRule(line));
    this.marks.add(markOfRule(line));
  }

  /** False if it is the text that the agent has already. */
  setWorker(text: string): boolean {
    const [old, mark] = [this.fields.worker, new MurmurHash3(text).result()];
    this.fields.worker = mark;
    return old !== mark;
  }

  takeWaiting(): string | undefined {
    const { waiting } = this.fields;
    this.fields.waiting = undefined;
    return waiting;
  }
}
