import { InputError, messageOf } from "../../../core/errors.ts";
import { DiskFacts } from "../../../facts/disk.ts";
import { shortPath } from "../../../project/problems.ts";
import type { Project } from "../../../project/project.ts";
import { type ReadVersion, withContents } from "../contents.ts";
import { allCalls, findCall, isSelected, recordedPaths } from "../find-call.ts";
import { beginCall, endCall, openName } from "../open-calls.ts";
import { type CallRecord, type ChangedFile, haveSameMode, kindOf, type Version } from "../records.ts";
import { ChangeStore, MB } from "../store.ts";
import type { Undone, UndoOptions } from "../types.ts";
import { blobId, fileStats, readContent, unreadVersion } from "../versions.ts";
import { moveInto, obstacleTo, removeFile, writeVersion } from "./restore.ts";

/** Who undoes: a person, unless `agent` is set. */
export interface Undoer {
  cwd: string;
  agent?: { session?: string };
}

/** The file system's clock runs a little behind the process's. */
const SLACK_MS = 20;
/** A file that git holds may be larger than any that the store does. */
const MOST_COMPARED = 200 * MB;

/** One undo of one call. */
class Undo {
  /** Path → why it is left as it is. */
  readonly left = new Map<string, string>();
  /** The files that are still to be put back. */
  pending: ChangedFile[] = [];
  /** Paths whose present content is in the store or in git. */
  private readonly backedUp = new Set<string>();
  /** For a file without a copy that the call only moved: its old path → its new one. */
  private readonly moves = new Map<string, string>();
  private readonly present = new Set<string>();
  private readonly store: ChangeStore;
  private readonly call: CallRecord;

  constructor(store: ChangeStore, call: CallRecord) {
    this.store = store;
    this.call = call;
  }

  async plan(files: ChangedFile[], force: boolean): Promise<void> {
    const disk = new DiskFacts();
    for (const [file, read] of withContents(this.store, files)) {
      const { path, before, after } = file;
      const stats = fileStats(disk, path);
      const content = stats && stats.size <= MOST_COMPARED ? readContent(path, stats) : undefined;
      const id = content && blobId(content);
      const isNow = async (version: Version | undefined) => {
        if (!stats || !version) return !stats && !version;
        const now = unreadVersion(stats);
        if (!haveSameMode(version, now)) return false;
        if (version.id === id || version.id === now.id) return true;
        return version.source === "git" && content !== undefined && (await read(version))?.equals(content) === true;
      };
      if (await isNow(before)) continue;
      if (stats) this.present.add(path);
      const isUnchanged = await isNow(after);
      if (isUnchanged && after && (after.source === "git" || this.store.copies.has(after.id))) this.backedUp.add(path);
      if (file.arrived && !force) this.left.set(path, "it is older than the call. To remove it anyway, add --force");
      else if (isUnchanged || force) this.pending.push(file);
      else this.left.set(path, "it has changed since. To replace it anyway, add --force");
      if (isUnchanged && !before && after?.source === "none") {
        const origin = files.find((each) => each.before?.id === after.id && !each.after && !this.moves.has(each.path));
        if (origin) this.moves.set(origin.path, path);
      }
    }
  }

  /** Copies the present content, so that the undo can be undone. False if the store can't be written. */
  async open(name: string, session: string | undefined): Promise<boolean> {
    const { store, call } = this;
    for (const { before } of this.pending) if (before) store.copies.markUsed(before.id, Date.now());
    const start = { session, action: `undo ${call.id}`, undoes: call.id, restores: true as const };
    const opened = await beginCall(store, name, start, {
      roots: [],
      named: this.pending.map(({ path }) => path),
    }).catch(() => undefined);
    for (const [path, version] of Object.entries(opened?.snapshot.files ?? {}))
      if (version?.source === "store") this.backedUp.add(path);
    return opened !== undefined;
  }

  /** A dry run copies nothing, so it takes any file of a size that the store accepts as copied. */
  assumeCopies(): void {
    const disk = new DiskFacts();
    for (const path of this.present)
      if ((disk.stat(path)?.size ?? 0) <= this.store.settings.max_file_mb * MB) this.backedUp.add(path);
  }

  /** Returns the files that were put back. Created files go first, since they may stand where others belong. */
  async apply(dryRun: boolean): Promise<ChangedFile[]> {
    const since = Date.now() - (this.store.project.runtime.now() - this.call.time) - SLACK_MS;
    const leaving = new Set<string>();
    const moved = new Set<string>();
    const step = async ({ path, before }: ChangedFile, read: ReadVersion): Promise<string | undefined> => {
      if (moved.has(path)) return undefined;
      if (this.present.has(path) && !this.backedUp.has(path))
        return "no copy can be kept of what it holds now. Move it away first";
      if (!before) {
        if (dryRun) leaving.add(path);
        else removeFile(path, since);
        return undefined;
      }
      const obstacle = obstacleTo(path, leaving);
      if (obstacle) return obstacle;
      const from = this.moves.get(path);
      if (from) {
        if (!dryRun) moveInto(from, path);
        moved.add(from);
        return undefined;
      }
      const content = await read(before);
      if (!content) return before.source === "none" ? "no copy of it was kept" : "its copy is no longer kept";
      if (before.source === "store" && blobId(content) !== before.id) return "its copy is damaged";
      if (!dryRun) writeVersion(path, before, content);
      return undefined;
    };
    const movedTo = new Set(this.moves.values());
    const order = ({ path, before }: ChangedFile) => (before ? 1 : movedTo.has(path) ? 2 : 0);
    const inOrder = this.pending.toSorted((one, other) => order(one) - order(other));
    for (const [file, read] of withContents(this.store, inOrder)) {
      const reason = await step(file, read).catch(messageOf);
      if (reason) this.left.set(file.path, reason);
    }
    return this.pending.filter(({ path }) => !this.left.has(path));
  }
}

const REVERSED = { created: "deleted", edited: "edited", deleted: "created" } as const;

/** Puts a call's files back as they were before it. */
export async function undoCall(
  project: Project,
  id: string | undefined,
  options: UndoOptions,
  { cwd, agent }: Undoer,
): Promise<Undone> {
  const store = new ChangeStore(project);
  const paths = recordedPaths(project, cwd, options.files);
  const call = findCall(project, agent ? store.calls() : await allCalls(store), id, paths);
  const unknown = paths.find((each) => !call.files.some(({ path }) => isSelected([each], path)));
  if (unknown)
    throw new InputError(
      `The call ${call.id} didn't change ${shortPath(project, unknown)}. To see what it did: constraints changes ${call.id}`,
    );
  const undo = new Undo(store, call);
  await undo.plan(
    call.files.filter(({ path }) => isSelected(paths, path)),
    options.force === true,
  );
  const name = openName({ session: agent?.session }, `undo-${call.id}`);
  if (options.dryRun) undo.assumeCopies();
  const isOpen = !options.dryRun && undo.pending.length > 0 && (await undo.open(name, agent?.session));
  const restored = await undo.apply(options.dryRun === true);
  const ownId = isOpen ? await endCall(store, name, (record) => record.id).catch(() => undefined) : undefined;
  if (!options.dryRun && !agent && restored.length > 0 && !call.undoes && !call.unfinished) {
    const { noteUndone } = await import("../../learning/undone.ts");
    await project.history.tolerate(
      noteUndone(
        project,
        call,
        restored.map(({ path }) => shortPath(project, path)),
      ),
    );
  }
  return {
    undone: call.id,
    action: call.action,
    id: ownId,
    dry_run: options.dryRun === true,
    files: restored.map((file) => ({ path: shortPath(project, file.path), change: REVERSED[kindOf(file)] })),
    skipped: [...undo.left].map(([path, reason]) => ({ path: shortPath(project, path), reason })),
    omitted: paths.length === 0 ? call.omitted : undefined,
  };
}
