import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { memoText } from "../core/memo.ts";
import { attempt } from "../facts/disk.ts";
import { readIfThere } from "../files/text.ts";
import { setup as claudeSetup, hooksOffIn, pluginIn, settingsLayers } from "../hosts/claude/setup.ts";
import { fieldsOf } from "../hosts/payload.ts";
import type { HookEntries, InstallTarget } from "../hosts/setup.ts";
import type { Project } from "../project/project.ts";
import { hasStarted, lastCall } from "../project/state/hook-calls.ts";
import { isUnchanged, type Stamp, stampOf, stat } from "../rules/load/stamp.ts";
import { Folders } from "./folders.ts";
import { HostSettings } from "./host-settings.ts";

const UNREADABLE = "Claude Code's settings can't be read";

function readObstacle(project: Project, place: InstallTarget): string | undefined {
  const layers = settingsLayers(place);
  const target = claudeSetup.hook(place) as HookEntries;
  const folders = new Folders(project.runtime.stateFolder, []);
  // Claude Code drops a file that isn't plain JSON, and keeps the others.
  const parse = (file: string) => attempt(() => JSON.parse(readIfThere(file).trim() || "{}"));
  const read = (file: string) => fieldsOf(parse(file));
  const present = layers.filter(existsSync);
  const loaded = present.filter(parse);
  if (hooksOffIn(place, read)) return "disableAllHooks is set";
  const states = loaded.map((file) => new HostSettings({ ...target, file }, folders).state);
  const asPlugin = loaded.map((file) => pluginIn(read(file))).find((on) => on !== undefined);
  if (states.includes("current") || states.includes("partial") || asPlugin) return undefined;
  if (states.includes("altered")) return "the hook is incomplete or out of date";
  if (loaded.length < present.length) return UNREADABLE;
  return place.root === project.root ? "the hook isn't installed" : "this session began outside the project's root";
}

const lastRead = memoText((): { stamps?: (Stamp | "absent" | undefined)[]; obstacle?: string } => ({}));

export interface AgentSession {
  id?: string;
  /** Where it began. */
  root: string;
}

/** Why a Claude Code session doesn't call the hook, if it doesn't. */
export function obstacleIn(project: Project, { id, root }: AgentSession): string | undefined {
  const { home, moved } = project.environment;
  const place: InstallTarget = { scope: "project", root, home, variables: moved };
  const obstacle = obstacleInSettings(project, place);
  return obstacle && id !== undefined && isCalledAnyway(project, place, id) ? undefined : obstacle;
}

/**
 * A hook from managed settings, `--settings` or `--plugin-dir` is in no file that we read, and shows only by its calls.
 * Those from before the files last changed prove nothing: that change may have removed the hook.
 */
function isCalledAnyway(project: Project, place: InstallTarget, session: string): boolean {
  const [local, shared, user] = settingsLayers(place);
  // Deleting a file changes its folder.
  const changes = [local, shared, user, dirname(shared)].map((file) => stat(file)?.ctimeMs ?? 0);
  return Number(lastCall(project, "claude") ?? 0) > Math.max(...changes) && hasStarted(project, "claude", session);
}

function obstacleInSettings(project: Project, place: InstallTarget): string | undefined {
  const layers = settingsLayers(place);
  const last = lastRead(join(...layers));
  const stats = layers.map(stat);
  const isSame = last.stamps?.every((stamp, at) => (stamp === "absent" ? !stats[at] : isUnchanged(stamp, stats[at])));
  if (isSame) return last.obstacle;
  last.stamps = stats.map((each) => (each ? stampOf(each) : "absent"));
  try {
    last.obstacle = readObstacle(project, place);
  } catch {
    last.obstacle = UNREADABLE;
  }
  return last.obstacle;
}
