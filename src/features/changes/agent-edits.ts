import { cached } from "../../core/memo.ts";
import type { AgentEdits, EditSeries } from "../../facts/session-files.ts";
import type { Project } from "../../project/project.ts";
import { personsLines } from "./authors.ts";
import type { CallRecord, ChangedFile } from "./records.ts";
import { ChangeStore } from "./store.ts";
import { blobId, readContent } from "./versions.ts";

/** During a longer command, a person may well have saved a file, so what changed isn't known to be the agent's. */
const LONGEST_OWN_MS = 30_000;

interface Step {
  call: CallRecord;
  file: ChangedFile;
}

const lettersOf = (content: Buffer) => content.toString().replace(/[^\p{L}\p{N}]+/gu, "");

/** What the record of changes says about who wrote a file, in any session. */
export class RecordedEdits implements AgentEdits {
  private readonly project: Project;
  private readonly store: ChangeStore;
  private readonly calls: CallRecord[];
  /** Newest first. */
  private readonly steps = new Map<string, Step[]>();
  private readonly contents = new Map<string, string | undefined>();

  constructor(project: Project) {
    this.project = project;
    this.store = new ChangeStore(project);
    this.calls = this.store.calls();
    for (const call of this.calls)
      for (const file of call.files) cached(this.steps, file.path, () => []).push({ call, file });
  }

  versionsOf(path: string): (string | null)[] {
    const current = this.steps.has(path) ? this.currentId(path) : undefined;
    return current === undefined ? [] : this.versionsBefore(path, current, Number.POSITIVE_INFINITY);
  }

  isEditedSince(path: string): boolean {
    const [last] = this.steps.get(path) ?? [];
    const after = last?.call.exact ? last.file.after : undefined;
    if (after?.source !== "store" || after.id === this.currentId(path)) return false;
    const [written, current] = [this.store.copies.read(after.id), this.read(path)];
    // An editor or another hook may have formatted the file.
    return !!written && !!current && lettersOf(written) !== lettersOf(current);
  }

  isCarriedOver(path: string): boolean {
    const steps = this.steps.get(path) ?? [];
    const creation = steps.findIndex(({ file }) => !file.before);
    const { call, file } = steps[creation] ?? {};
    if (!call || !file?.after?.size) return false;
    const isSource = ({ before, after }: ChangedFile) => !after && before?.id === file.after?.id;
    const previous = steps[creation + 1]?.file;
    const isRestored = call.restores && previous !== undefined && isSource(previous);
    return (isRestored || call.files.some(isSource)) && this.versionsOf(path).at(-1) !== null;
  }

  async personsLines(path: string): Promise<string[] | undefined> {
    return this.steps.has(path) ? personsLines(this.project, path, undefined, this.calls) : undefined;
  }

  editsSince(path: string, time: number): EditSeries | undefined {
    const steps = (this.steps.get(path) ?? []).filter(({ call }) => call.ended >= time);
    const [last, first] = [steps[0], steps.at(-1)];
    const isKnown = ({ call, file }: Step, at: number) =>
      call.exact && !file.early && (at === 0 || file.after?.id === steps[at - 1]?.file.before?.id);
    if (!first || !last || !steps.every(isKnown)) return undefined;
    const sessions = steps.map(({ call }) => call.session);
    return { before: first.file.before?.id ?? "", after: last.file.after?.id ?? "", sessions };
  }

  private versionsBefore(path: string, id: string, time: number): (string | null)[] {
    const versions = [id];
    for (const { call, file } of this.steps.get(path) ?? []) {
      const { before, after, early } = file;
      // What git or an undo brought back is as much the agent's as it was when it was first written.
      if (call.ended >= time || call.restores || call.undoes) continue;
      // The file came back after this call had deleted it.
      if (!after && before?.id === versions.at(-1)) continue;
      if (after?.id !== versions.at(-1) || early || call.unfinished || call.session === undefined) break;
      if (before && !call.exact && call.ended - call.time > LONGEST_OWN_MS) break;
      const deleted = call.files.filter((each) => !each.after);
      const origin = deleted.find((each) => each.before?.id === after?.id);
      if (origin && after) return [...versions, ...this.versionsBefore(origin.path, after.id, call.ended).slice(1)];
      // The new file may be a deleted one that was moved and edited.
      if (!before) return deleted.length > 0 ? versions : [...versions, null];
      versions.push(before.id);
    }
    return versions;
  }

  private read(path: string): Buffer | undefined {
    const stats = this.project.world.disk.stat(path);
    return stats?.isFile() && stats.size <= this.store.settings.max_file_mb * 1e6
      ? readContent(path, stats)
      : undefined;
  }

  private currentId(path: string): string | undefined {
    return cached(this.contents, path, () => {
      const content = this.read(path);
      return content && blobId(content);
    });
  }
}
