import { structuredPatch } from "diff";
import { stops } from "../../core/verdict/verdict.ts";
import { check } from "../../enforce/check.ts";
import { callingAgent } from "../../project/calling-agent.ts";
import { shortPath } from "../../project/problems.ts";
import type { Project } from "../../project/project.ts";
import { type ReadVersion, withContents } from "./contents.ts";
import { allCalls, findCall } from "./find-call.ts";
import { type CallRecord, type ChangedFile, haveSameMode, kindOf } from "./records.ts";
import { ChangeStore } from "./store.ts";
import type { CallDiff, CallSummary, ChangedFileDiff } from "./types.ts";

const MOST_DIFFS = 500;
const MOST_BYTES = 2_000_000;
/** The search for the shortest diff takes time that grows with the square of this. */
const MOST_EDITS = 2_000;

function summaryOf(
  project: Project,
  { id, time, session, action, files, omitted, unfinished }: CallRecord,
): CallSummary {
  const summaries = files.map((file) => ({ path: shortPath(project, file.path), change: kindOf(file) }));
  return {
    id,
    time: new Date(time).toISOString(),
    session: session ?? null,
    action,
    files: summaries,
    omitted,
    unfinished,
  };
}

export async function listCalls(project: Project): Promise<CallSummary[]> {
  return (await allCalls(new ChangeStore(project))).map((call) => summaryOf(project, call));
}

/** As git writes it: an empty range starts at the line before it, and a count of one is left out. */
const range = (start: number, lines: number) => (lines === 1 ? start : `${lines === 0 ? start - 1 : start},${lines}`);

function unified(before: string, after: string): string {
  const hunks = structuredPatch("", "", before, after, "", "", { context: 3, maxEditLength: MOST_EDITS })?.hunks;
  if (hunks)
    return hunks
      .flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
        `@@ -${range(oldStart, oldLines)} +${range(newStart, newLines)} @@`,
        ...lines,
      ])
      .join("\n");
  const marked = (text: string, mark: string) =>
    text === ""
      ? []
      : text
          .replace(/\n$/, "")
          .split("\n")
          .map((line) => mark + line);
  const [removed, added] = [marked(before, "-"), marked(after, "+")];
  return [`@@ -${range(1, removed.length)} +${range(1, added.length)} @@`, ...removed, ...added].join("\n");
}

async function diffOf(
  { before, after }: ChangedFile,
  read: ReadVersion,
): Promise<Pick<ChangedFileDiff, "diff" | "note">> {
  const [old, next] = await Promise.all([before, after].map((version) => (version ? read(version) : Buffer.alloc(0))));
  if (!old || !next) return { note: "no copy is kept" };
  if (old.includes(0) || next.includes(0)) return { note: "not text" };
  if (old.length + next.length > MOST_BYTES) return { note: "too large to show" };
  const modes =
    before && after && !haveSameMode(before, after) ? [before, after].map(({ mode }) => mode.toString(8)) : undefined;
  return { diff: unified(old.toString(), next.toString()), note: modes && `mode ${modes.join(" became ")}` };
}

/** The ids of a file's contents. Empty files are all alike, so an empty one has none. */
const idsOf = ({ before, after }: ChangedFile) =>
  [before, after].flatMap((version) => (version && version.size !== 0 ? version.id : []));

/** A file that a rule keeps the agent from reading isn't shown, under any name that the call gave its content. */
export async function diffOfCall(project: Project, id: string): Promise<CallDiff> {
  const store = new ChangeStore(project);
  const call = findCall(project, await allCalls(store), id);
  const caller = { cwd: project.root, ...callingAgent(project.runtime.variables) };
  const shownIds = new Set(call.files.slice(0, MOST_DIFFS).flatMap(idsOf));
  const hiddenBy = new Map<string | undefined, string>();
  for (const [at, file] of call.files.entries()) {
    if (at >= MOST_DIFFS && !idsOf(file).some((each) => shownIds.has(each))) continue;
    const { violations } = await check(project, { kind: "read", path: file.path }, caller, { record: false });
    const rule = violations.find(({ response }) => response !== "log" && stops(response))?.constraint_id;
    if (rule) for (const key of [file.path, ...idsOf(file)]) hiddenBy.set(key, rule);
  }
  const files: ChangedFileDiff[] = [];
  for (const [file, read] of withContents(store, call.files)) {
    const rule = hiddenBy.get(file.path) ?? hiddenBy.get(file.before?.id) ?? hiddenBy.get(file.after?.id);
    const shown = rule
      ? { note: `not shown, because of the rule ${rule}` }
      : files.length < MOST_DIFFS
        ? await diffOf(file, read)
        : { note: `only ${MOST_DIFFS} files are shown` };
    files.push({ path: shortPath(project, file.path), change: kindOf(file), ...shown });
  }
  return { ...summaryOf(project, call), files };
}
