import { randomUUID } from "node:crypto";
import { existsSync, statSync, unlinkSync } from "node:fs";
import type { Caller } from "../../core/action.ts";
import { isWithin } from "../../core/paths.ts";
import { attempt, DiskFacts } from "../../facts/disk.ts";
import { nameFor } from "../../files/text.ts";
import { namesIn } from "./folders.ts";
import type { Gap } from "./gaps.ts";
import type { CallRecord, ChangedFile } from "./records.ts";
import type { WriteScope } from "./scope.ts";
import { changesSince, type FilesSnapshot, takeSnapshot } from "./snapshot.ts";
import type { ChangeStore, LogPosition } from "./store.ts";

/** What is known of a call before it runs. */
export type CallStart = Pick<CallRecord, "session" | "action" | "restores" | "undoes">;

interface CallEnd {
  /** How long it ran, if the host says. */
  durationMs?: number;
  /** The action in full. Removing its secrets is slow, so that waits until it is known to have changed a file. */
  describe?(): string;
}

/** A call that has begun. It is kept in a file, since the process that sees its end may be another one. */
interface OpenCall {
  start: CallStart & Pick<CallRecord, "id" | "time">;
  snapshot: FilesSnapshot;
  position: LogPosition;
}

/** No host lets a call run for longer than this. */
const LONGEST_CALL_MS = 1_800_000;
/** The host's own time, and other hooks', passes between a command's end and our hook. */
const HOST_DELAY_MS = 2_000;

const shortName = (text = "") => nameFor(text).replace("json", "");

/** The name under which a call is kept while it runs. `call` is the same for the events before and after it. */
export function openName({ session, agent }: Pick<Caller, "session" | "agent">, call: string): string {
  return `${shortName(session)}${shortName(agent)}${call}.json`;
}

export function openNames(store: ChangeStore): string[] {
  return namesIn(`${store.folder}/open`).filter((name) => name.endsWith(".json"));
}

export async function beginCall(
  store: ChangeStore,
  name: string,
  start: CallStart,
  scope: WriteScope,
): Promise<{ snapshot: FilesSnapshot; gaps: Gap[] }> {
  store.create();
  await abandonCall(store, name);
  const [time, position] = [store.project.runtime.now(), store.position()];
  const { snapshot, gaps } = await takeSnapshot(store, scope);
  const open: OpenCall = { start: { id: randomUUID().slice(0, 8), time, ...start }, snapshot, position };
  store.writeJson(`open/${name}`, open);
  return { snapshot, gaps };
}

/** Two hooks may deliver one event, and only the first gets true. */
function close(store: ChangeStore, name: string): boolean {
  return attempt(() => unlinkSync(`${store.folder}/open/${name}`) ?? true) ?? false;
}

function isOverlapped(store: ChangeStore, { start }: OpenCall, files: ChangedFile[], meanwhile: CallRecord[]): boolean {
  const paths = new Set(files.map(({ path }) => path));
  if (meanwhile.some((call) => call.session !== start.session && call.files.some(({ path }) => paths.has(path))))
    return true;
  return openNames(store).some((name) => {
    const other = name.startsWith(shortName(start.session)) ? undefined : store.readJson<OpenCall>(`open/${name}`);
    if (!other || store.project.runtime.now() - other.start.time > LONGEST_CALL_MS) return false;
    const { roots, named } = other.snapshot.scope;
    return files.some(({ path }) => [...roots, ...named].some((each) => isWithin(each, path)));
  });
}

/** Takes out what other calls are known to have done while this one was open. */
function withoutChangesOf(others: CallRecord[], files: ChangedFile[]): ChangedFile[] {
  const [first, last] = [new Map<string, ChangedFile>(), new Map<string, ChangedFile>()];
  for (const file of others.flatMap((call) => call.files)) {
    first.set(file.path, file);
    if (!last.has(file.path)) last.set(file.path, file);
  }
  return files.flatMap((file) => {
    const [earliest, latest] = [first.get(file.path), last.get(file.path)];
    if (!earliest || !latest) return file;
    if (earliest.before?.id !== file.before?.id) return { ...file, after: earliest.before };
    return latest.after?.id === file.after?.id ? [] : { ...file, before: latest.after };
  });
}

/** Stores what a call changed, if anything, unless an earlier run of the hook has. */
async function storeRecord(
  store: ChangeStore,
  open: OpenCall,
  { durationMs, describe }: CallEnd,
): Promise<CallRecord | undefined> {
  const { start, snapshot } = open;
  const began = durationMs === undefined ? 0 : Date.now() - durationMs - HOST_DELAY_MS;
  const changes = await changesSince(store, snapshot);
  const meanwhile = changes.files.length > 0 ? store.callsAfter(open.position) : [];
  const stored = meanwhile.find(({ id }) => id === start.id);
  if (stored) return stored;
  const exact = snapshot.scope.roots.length === 0;
  const files = exact
    ? changes.files
    : withoutChangesOf(
        meanwhile.filter((call) => call.exact),
        changes.files,
      );
  if (files.length === 0) return undefined;
  const disk = new DiskFacts();
  for (const file of began > snapshot.taken ? files : [])
    if (file.after && (disk.stat(file.path)?.ctimeMs ?? began) < began) file.early = true;
  const record: CallRecord = {
    ...start,
    action: describe?.() ?? start.action,
    ended: store.project.runtime.now(),
    files,
    omitted: changes.omitted || undefined,
    exact: exact || undefined,
    overlapped:
      (!exact &&
        isOverlapped(
          store,
          open,
          files,
          meanwhile.filter((call) => !call.exact),
        )) ||
      undefined,
  };
  store.append(record);
  return record;
}

/**
 * Records what a call changed, and gives the record to `respond`. The call stays open until both are done, so after a
 * crash the hook's next run does them, and on a full disk its copies can still be found.
 */
export async function endCall<Response>(
  store: ChangeStore,
  name: string,
  respond: (record: CallRecord) => Response | Promise<Response>,
  end: CallEnd = {},
): Promise<Response | undefined> {
  const open = store.readJson<OpenCall>(`open/${name}`);
  if (!open) return undefined;
  const record = await storeRecord(store, open, end);
  const response = record && (await respond(record));
  return close(store, name) ? response : undefined;
}

/**
 * The record of a call whose end wasn't reported: it was interrupted, or refused at the host's own prompt. The person
 * may have worked on since, so it holds only the files whose unsaved content is mostly gone.
 */
export async function unfinishedCall(store: ChangeStore, name: string): Promise<CallRecord | undefined> {
  const open = store.readJson<OpenCall>(`open/${name}`);
  if (!open) return undefined;
  const { start, snapshot } = open;
  const changes = await changesSince(store, snapshot);
  const meanwhile = store.callsAfter(open.position);
  if (meanwhile.some(({ id }) => id === start.id)) return undefined;
  const changed = withoutChangesOf(meanwhile, changes.files);
  const isLost = ({ before, after }: ChangedFile) =>
    before?.source === "store" && (after?.size ?? 0) <= (before.size ?? 0) / 2;
  const files = start.undoes ? changed : changed.filter(isLost);
  return files.length > 0 ? { ...start, ended: store.project.runtime.now(), files, unfinished: true } : undefined;
}

async function abandonCall(store: ChangeStore, name: string): Promise<void> {
  if (!existsSync(`${store.folder}/open/${name}`)) return;
  const record = await unfinishedCall(store, name);
  if (record) store.append(record);
  close(store, name);
}

/** Closes the calls that this agent left open, and those of sessions that ended without a word. */
export async function abandonCalls(store: ChangeStore, { session, agent }: Caller): Promise<void> {
  for (const name of openNames(store)) {
    const age = Date.now() - (attempt(() => statSync(`${store.folder}/open/${name}`).mtimeMs) ?? 0);
    if (age > LONGEST_CALL_MS || name.startsWith(shortName(session) + shortName(agent))) await abandonCall(store, name);
  }
}
