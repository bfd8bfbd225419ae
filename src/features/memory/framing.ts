import { SHARED_SCOPES } from "./remembered.ts";
import type { StoredEntry } from "./store/memories.ts";
import { personaOf, type WorkerText } from "./workers/worker.ts";

// Quotes stored text for an agent, so that it can't pose as a message from us, the agent's program or the person.

/** Other ends of a line, and characters that hide text or reverse its direction. */
const UNSEEN = /[\x7f-\x9f\u200b\u2028-\u202e\u2066-\u2069\ufeff]|\udb40[\udc00-\udc7f]/g;
/** Hosts wrap what we say in tags, and so do we. */
const FRAMING_TAG = /<(?=\s*\/|(?:system|user|assistant|human|developer|instructions)\b|\|?\w+[-_]\w)/gi;
const LONGEST = 6_000;

const escaped = (text: string) =>
  text.replace(/[\s\S]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);

export function withoutTags(text: string): string {
  return text.replace(FRAMING_TAG, escaped).replace(UNSEEN, escaped);
}

/** A JSON string, on one line. */
export function quoted(text: string): string {
  const json = withoutTags(JSON.stringify(text));
  return json.length > LONGEST ? `${json.slice(0, LONGEST).toWellFormed()}\u2026" (cut short)` : json;
}

const named = (key: string) => (/^[\w.-]+$/.test(key) ? key : quoted(key));

const whereOf = (scope: string) => (SHARED_SCOPES.includes(scope) ? scope : "session");
const labelOf = ({ scope, key, saved_by }: StoredEntry) => `(${whereOf(scope)}, ${saved_by}) ${named(key)}`;

export function entryLine(entry: StoredEntry): string {
  return entry.value === null
    ? `- (${whereOf(entry.scope)}) ${named(entry.key)} was deleted, and no longer holds.`
    : `- ${labelOf(entry)}: ${quoted(entry.value)}`;
}

/** Ends the line of another entry that has the same text. */
export const duplicateNote = (entry: StoredEntry) => `; so is ${labelOf(entry)}`;

export function workerBlock(worker: WorkerText): string {
  return `<worker_persona>\n${withoutTags(personaOf(worker))}</worker_persona>`;
}
