import type { EventData, StartedRun } from "../../core/events/events.ts";
import { isWithin, join } from "../../core/paths.ts";
import { redact } from "../../core/secrets/redact.ts";
import type { LiveHistory } from "../../facts/live-history.ts";
import type { Project } from "../../project/project.ts";
import { changedAgain } from "./prepared.ts";

/**
 * Sorts the files that changed while a required command ran. Its by-products, such as reports, are remembered as it
 * left them. What its command line wrote beforehand is what it checked. The rest are returned.
 */
export async function sortChanges(
  project: Project,
  history: LiveHistory,
  run: StartedRun,
  started: EventData["started"],
  since: number,
): Promise<string[]> {
  const { root, pattern, snapshot: before, writes } = run;
  // "." stands for old untracked files that are gone, as when a run clears out its earlier reports.
  const changed = (await history.differences(before, root)).filter((path) => path !== "." || started.opaque);
  const again = await changedAgain(history.topOf(root), writes);
  if (changed.length === 0) return again;
  const { snapshot, entries } = await history.state(root);
  const known = await history.byproducts(root);
  const untracked = new Set(entries.filter(({ states }) => states.includes("untracked")).map(({ path }) => path));
  // Another agent may have been writing meanwhile.
  const meanwhile = (await project.history.events({ kind: "files", since })).flatMap(({ data }) => data.created);
  const [written, logs] = [new Set([...started.written, ...meanwhile]), new Set(started.logs)];
  const lastTime = new Set((await project.history.last({ kind: "run", pattern }))?.data.disturbed);

  const isByproduct = (path: string) => {
    const stored = redact(join(history.topOf(root), path));
    if (logs.has(stored)) return untracked.has(path);
    if (written.has(stored)) return false;
    const was = Object.hasOwn(before.changed, path) ? before.changed[path] : undefined;
    if (known.has(path) && (was === undefined || was === known.get(path))) return true;
    // A formatter leaves a file alone on its second run. A report is different each time.
    return (
      untracked.has(path) && ((lastTime.has(path) && !writes?.unknownAfter) || (was === undefined && !started.opaque))
    );
  };
  const made = new Set(changed.filter(isByproduct));
  if (made.size > 0) {
    const left = [...known].filter(([path]) => Object.hasOwn(snapshot.changed, path));
    const files = Object.fromEntries([...left, ...[...made].map((path) => [path, snapshot.changed[path] ?? ""])]);
    await project.history.append({ kind: "byproducts", checkout: history.topOf(root), data: { files } });
  }
  const isPrepared = (path: string) => writes?.prepared.some((prepared) => isWithin(prepared, redact(path)));
  return [...again, ...changed.filter((path) => !made.has(path) && !isPrepared(path))];
}
