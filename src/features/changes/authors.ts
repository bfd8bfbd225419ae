import { dirname, within } from "../../core/paths.ts";
import { DiskFacts } from "../../facts/disk.ts";
import { runGit } from "../../facts/git/git.ts";
import type { Project } from "../../project/project.ts";
import type { CallRecord, Version } from "./records.ts";
import { ChangeStore } from "./store.ts";

/** A file's older versions are read no further back than this many separate runs of an agent's edits. */
const MOST_RUNS = 20;

export function linesOf(text: string | Buffer | undefined): string[] {
  return (text?.toString() ?? "")
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);
}

/** Edits by agents, one after another, with nobody else's between them. */
interface AgentEdits {
  path: string;
  before?: Version;
  after: Version;
}

/** Newest first. A file that was moved is followed to its earlier path. */
function agentEditsOf(calls: CallRecord[], start: string): AgentEdits[] {
  const runs: AgentEdits[] = [];
  let path = start;
  for (const call of calls) {
    const file = call.files.find((each) => each.path === path);
    if (!file?.after || file.early || call.restores || call.unfinished || call.session === undefined) continue;
    const { after } = file;
    const origin = call.files.find((each) => each !== file && each.before?.id === after.id);
    const before = origin?.before ?? file.before;
    const newer = runs.at(-1);
    if (newer?.before?.id === after.id) newer.before = before;
    else if (runs.push({ path, before, after }) === MOST_RUNS) break;
    path = origin?.path ?? path;
  }
  return runs;
}

async function committedText({ world }: Project, path: string): Promise<string> {
  const root = world.checkouts.of(dirname(path))?.root;
  return root ? runGit(root, ["cat-file", "blob", `HEAD:${within(root, path)}`], world.home).catch(() => "") : "";
}

/** The lines of a file, or of an earlier `text` of it, that the commit doesn't hold and that no agent is known to have written. */
export async function personsLines(
  project: Project,
  path: string,
  text = new DiskFacts().text(path),
  calls?: CallRecord[],
): Promise<string[]> {
  const store = new ChangeStore(project);
  let lines = linesOf(text);
  const drop = (known: string[]) => {
    const set = new Set(known);
    lines = lines.filter((line) => !set.has(line));
  };
  for (const edits of lines.length > 0 ? agentEditsOf(calls ?? store.calls(), path) : []) {
    const before = edits.before ? await store.content(edits.path, edits.before) : "";
    if (before === undefined) continue;
    const found = new Set(linesOf(before));
    drop(linesOf(await store.content(edits.path, edits.after)).filter((line) => !found.has(line)));
    if (lines.length === 0) break;
  }
  if (lines.length > 0) drop(linesOf(await committedText(project, path)));
  return lines;
}
