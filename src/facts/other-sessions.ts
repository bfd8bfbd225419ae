import type { NamedEvent, NamedQuery } from "../core/events/event-subjects.ts";
import { cached } from "../core/memo.ts";
import { within } from "../core/paths.ts";
import type { Fingerprints } from "./git/fingerprint.ts";
import { runGit } from "./git/git.ts";
import type { World } from "./live-facts.ts";
import type { AgentEdits, EditSeries } from "./session-files.ts";

interface Sources {
  world: World;
  /** The checkout's root. */
  top: string;
  session: string | undefined;
  baseline: NamedEvent<"baseline">;
  fingerprints: Fingerprints;
  events(query: NamedQuery<"baseline">): Promise<unknown[]>;
  edits(): Promise<AgentEdits | undefined>;
}

/** The id of each file's content when the session started, or "" if there was no such file. */
async function idsAtStart(names: string[], { world, top, baseline }: Sources): Promise<string[]> {
  const { head, changed } = baseline.data;
  const input = names.map((name) => `${head}:${name}\n`).join("");
  const output = head && input && (await runGit(top, ["cat-file", "--batch-check=%(objectname)"], world.home, input));
  const committed = (output ?? "").split("\n").map((line) => (line.includes(" ") ? "" : line));
  return names.map((name, at) => (Object.hasOwn(changed, name) ? changed[name] : committed[at]) ?? "");
}

/**
 * The files whose whole change since a session's start is on record as other sessions' edits. Any other change may be
 * the session's own, as by a command that it left running.
 */
export async function changedByOtherSessions(paths: string[], from: Sources): Promise<Set<string>> {
  const { top, baseline, fingerprints } = from;
  const edits = await from.edits();
  const baselines = new Map<string, Promise<unknown[]>>();
  // A session with no baseline may be this one's sub-agent, whose work no finish of its own would check.
  const isOther = async (session: string | undefined) =>
    session !== undefined &&
    session !== from.session &&
    (await cached(baselines, session, () => from.events({ kind: "baseline", session, limit: 1 }))).length > 0;
  const found: (EditSeries & { path: string })[] = [];
  for (const path of paths) {
    const series = path.includes("\n") ? undefined : edits?.editsSince(path, baseline.time);
    if (!series || (await Promise.all(series.sessions.map(isOther))).includes(false)) continue;
    if (series.after === (await fingerprints.idOf(path, baseline.data.head))) found.push({ ...series, path });
  }
  const names = found.map(({ path }) => within(top, path) ?? "");
  const ids = await idsAtStart(names, from);
  return new Set(found.filter(({ before }, at) => before === ids[at]).map(({ path }) => path));
}
