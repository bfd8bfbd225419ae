import { basename, dirname } from "node:path";
import type { EventKind } from "../../core/events/events.ts";
import { cached } from "../../core/memo.ts";
import { attempt } from "../../facts/disk.ts";
import { ProjectLocation } from "../../project/location.ts";
import type { Project } from "../../project/project.ts";
import { calledRoots } from "../../project/state/hook-calls.ts";
import { RepositoryKeys } from "../../project/state/repository-keys.ts";
import { localInsight } from "./store/local.ts";
import type { HistoryQueries, ProjectSummary as Listed, StoreChange } from "./types.ts";

const POLL_MS = 250;
/** Each report makes the page fetch and redraw, so reports are batched over this time. */
const REST_MS = 1_000;
/** Agents store these as they work, and no page shows them. */
const UNSHOWN: EventKind[] = ["unresolved", "files", "command", "notice", "delivery", "postponed", "started", "did"];

const insights = new WeakMap<object, HistoryQueries>();

export async function historyOf({ runtime }: Project): Promise<HistoryQueries> {
  const store = await runtime.store();
  return cached(insights, store, () => localInsight(store, runtime.now));
}

/** A project whose folder is gone isn't listed, but its history is still part of the whole. */
export async function projectsOf(project: Project): Promise<Listed[]> {
  const { world, runtime } = project;
  const keys = new RepositoryKeys(runtime.stateFolder, world.disk);
  const paths = keys.pathsByKey();
  const at = (root: string) => (world.disk.kind(root) === "folder" ? ProjectLocation.find(world, keys, root) : []);
  const called = [project, ...calledRoots(project).flatMap(at)];
  const known = new Set(called.map(({ repository }) => repository));
  const recorded = (await (await historyOf(project)).repositories())
    .filter((repository) => !known.has(repository))
    .map((repository) => paths.get(repository) ?? repository)
    .flatMap((path) => at(basename(path) === ".git" ? dirname(path) : path));
  const byRoot = new Map([...called, ...recorded].map(({ root, repository }) => [root, repository]));
  return [...byRoot]
    .map(([id, repository]) => ({ id, name: basename(id) || id, repository, current: id === project.root }))
    .sort((a, b) => a.name.localeCompare(b.name));
}

/** Reading never holds up a writer, so hooks don't notice this. */
export async function watch({ runtime }: Project, listener: (change: StoreChange) => void): Promise<() => void> {
  const store = await runtime.store();
  let seen = store.newest();
  const look = () => {
    const newest = store.newest();
    const stored = newest > seen ? store.kindsBetween(seen, newest).filter(({ kind }) => !UNSHOWN.includes(kind)) : [];
    seen = newest;
    if (stored.length === 0) return POLL_MS;
    listener({
      repositories: [...new Set(stored.map(({ repository }) => repository))],
      kinds: [...new Set(stored.map(({ kind }) => kind))],
    });
    return REST_MS;
  };
  const poll = () => {
    timer = setTimeout(poll, attempt(look) ?? REST_MS);
  };
  let timer = setTimeout(poll, POLL_MS);
  return () => clearTimeout(timer);
}
