import type { Caller } from "../../../core/action.ts";
import type { StoredEvent } from "../../../core/events/events.ts";
import { within } from "../../../core/paths.ts";
import { redact } from "../../../core/secrets/redact.ts";
import type { Finding } from "../../../core/verdict/judge.ts";
import { runGit } from "../../../facts/git/git.ts";
import type { Project } from "../../../project/project.ts";
import type { ChangedFile } from "../records.ts";
import { ChangeStore } from "../store.ts";
import { blobId, readContent } from "../versions.ts";
import { findingsAbout, type MadeEdit, MOST_TEXT_BYTES, textOf } from "./findings.ts";

/** Each may cost a git call. */
const MOST_DELETED = 20;

type Unrepaired = StoredEvent<"unrepaired">;

/** Git's output about one file; undefined if git has none. */
async function askGit({ world }: Project, path: string, args: (name: string) => string[]): Promise<string | undefined> {
  const root = world.checkouts.of(path)?.root;
  return root && runGit(root, args(within(root, path) ?? ""), world.home).catch(() => undefined);
}

/** The file's working text, and the staged one if it has one, since a commit would take that. Undefined is no file. */
async function currentTexts(project: Project, path: string, wasCommitted: boolean): Promise<(string | undefined)[]> {
  const { disk } = project.world;
  const status = await askGit(project, path, (name) => ["status", "--porcelain", "--ignored", "--", name]);
  // The agent couldn't commit it, so a person has, or git has replaced the file.
  if (status === "" && !wasCommitted) return [];
  const working = disk.stat(path) && (disk.text(path, MOST_TEXT_BYTES) ?? "");
  if (!/^[MA]/.test(status ?? "")) return [working];
  return [working, await askGit(project, path, (name) => ["cat-file", "blob", `:0:${name}`])];
}

/** An edit that was put right may come back, as after `git stash pop`. Any other content is someone's later work. */
function isAsLeft({ world: { disk } }: Project, { path, after }: ChangedFile): boolean {
  const stats = disk.stat(path);
  const content = stats?.isFile() && stats.size === after?.size ? readContent(path, stats) : undefined;
  return content ? blobId(content) === after?.id : !stats && !after;
}

/** The files that a call deleted. A file that it created may be one of them, renamed and edited. */
async function deletedBy(store: ChangeStore, files: ChangedFile[]): Promise<MadeEdit[]> {
  const deleted = files.filter(({ after }) => !after).slice(0, MOST_DELETED);
  return Promise.all(
    deleted.map(async ({ path, before }) => ({ path, before: (before && (await textOf(store, path, before))) ?? "" })),
  );
}

async function stillBroken(
  store: ChangeStore,
  caller: Caller,
  { rule, data }: Unrepaired,
  { path, before: version }: ChangedFile,
  callFiles: ChangedFile[],
): Promise<Finding | undefined> {
  const { project } = store;
  const before = version && (await textOf(store, path, version));
  const isUnread = version !== undefined && before === undefined;
  for (const [at, after] of (await currentTexts(project, path, data.committed)).entries()) {
    if (!isUnread && after?.replaceAll("\r\n", "\n") === before?.replaceAll("\r\n", "\n")) continue;
    const edit = isUnread ? { path, before: "", after: after && "" } : { path, before, after };
    const judge = (edits: MadeEdit[]) => findingsAbout(project, caller, edits, ({ id }) => id === rule);
    const [finding] = await judge([edit]);
    if (!finding?.violation) continue;
    const sources = after === undefined ? [] : await deletedBy(store, callFiles);
    if (sources.length > 0 && (await judge([edit, ...sources])).length === 0) continue;
    const { evidence, message } = finding.violation;
    const observed = `an earlier command ${evidence.observed}`;
    const repair =
      at === 0
        ? `Put that right, or undo the command with: constraints undo ${data.record}`
        : "The working file is right, but the staged one isn't. Stage it again with `git add`.";
    const texts = { message: `${repair}\n${message}`, suggestion: undefined, evidence: { ...evidence, observed } };
    return { ...finding, violation: { ...finding.violation, ...texts } };
  }
  return undefined;
}

/** What the session's earlier edits still break, one finding for each rule. `flagged` is what they broke when made. */
export async function unrepairedFindings(project: Project, caller: Caller, flagged: Unrepaired[]): Promise<Finding[]> {
  const { history } = project;
  const { session } = caller;
  const store = new ChangeStore(project);
  const repaired = new Set((await history.events({ kind: "repaired", session })).map(({ data }) => data.event));
  const calls = new Map(store.calls().map((call) => [call.id, call]));
  const found = new Map<string | undefined, Finding>();
  for (const event of flagged) {
    const { id, rule, seq, data } = event;
    if (found.has(rule)) continue;
    const files = calls.get(data.record)?.files ?? [];
    const file = files.find(({ path }) => redact(path) === data.path);
    if (repaired.has(id) && !(file && isAsLeft(project, file))) continue;
    const isLetThrough =
      (await history.last({ kind: "overridden", session, rule, after: seq })) ??
      (await history.last({ kind: "consented", session, rule, after: seq }));
    const finding = file && !isLetThrough ? await stillBroken(store, caller, event, file, files) : undefined;
    if (finding) found.set(rule, finding);
    else {
      await history.append({ kind: "repaired", session, rule, key: id, data: { event: id } });
      await history.append({ kind: "kept", session, rule, key: id, data: { path: data.path } });
    }
  }
  return [...found.values()];
}
