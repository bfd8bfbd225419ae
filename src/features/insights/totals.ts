import { existsSync } from "node:fs";
import { join } from "node:path";
import type { EventKind } from "../../core/events/events.ts";
import type { Project } from "../../project/project.ts";
import type { Runtime } from "../../project/runtime.ts";
import type { Store } from "../../store/store.ts";
import { countEvents } from "./store/untallied.ts";
import type { Tally } from "./types.ts";

/** Up to this many events, counting them is quicker than loading the code that keeps the tallies. */
const FEW_EVENTS = 50_000;
/** After this long, a process that was started to tally is taken to have ended. */
const PATIENCE_MS = 300_000;

const started = new WeakMap<Store, number>();

/** Leaves a long backlog of events to a process of its own. False if there is none, or no program for it, as in the library. */
export async function tallyInBackground(runtime: Runtime): Promise<boolean> {
  const store = await runtime.existingStore();
  if (!store || store.newest() - store.tallied() <= FEW_EVENTS) return false;
  const program = typeof __dirname === "string" ? join(__dirname, "tally.cjs") : "";
  if (!existsSync(program)) return false;
  if (runtime.now() - (started.get(store) ?? 0) < PATIENCE_MS) return true;
  started.set(store, runtime.now());
  const { spawn } = await import("node:child_process");
  const options = { cwd: "/", detached: true, stdio: "ignore", windowsHide: true } as const;
  spawn(process.execPath, [program, runtime.storeFile], options)
    .on("error", () => {})
    .unref();
  return true;
}

/** For each rule, its events of one kind over all time. */
export async function totalsOf(project: Project, kind: EventKind): Promise<Tally> {
  const { runtime } = project;
  const store = await runtime.existingStore();
  if (!store) return new Map();
  if (store.newest() <= FEW_EVENTS || (await tallyInBackground(runtime)))
    return countEvents(store, project.repository, kind);
  const history = await (await import("./history.ts")).historyOf(project);
  return history.tally({ repository: project.repository }, kind);
}
