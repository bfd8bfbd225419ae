import { dirname } from "node:path";
import { DAY } from "../core/time.ts";
import { attempt } from "../facts/disk.ts";
import { readSettings } from "../files/settings.ts";
import { stat } from "../rules/load/stamp.ts";
import type { HostInstall } from "./host-install.ts";

/**
 * - `live`, `quiet`, `never called`: nothing is wrong, and the host last called within a day, earlier, or never.
 * - `partial`: only some sessions or events reach the hook.
 * - `off`: the host's settings, or a lack of trust, keep it from calling.
 * - `failing`: the hook was edited, can't be read, or doesn't stop what it must.
 */
export const HOOK_STATES = ["live", "quiet", "never called", "partial", "off", "failing", "not installed"] as const;
export type HookState = (typeof HOOK_STATES)[number];

export const isWorking = (state: HookState) => state === "live" || state === "quiet" || state === "never called";

export function workingState(called: Date | undefined, now: number): HookState {
  if (!called) return "never called";
  return now - called.getTime() < DAY ? "live" : "quiet";
}

/** Deleting a file changes its folder. */
const changeTime = (file: string): number =>
  stat(file)?.ctimeMs ?? (dirname(file) === file ? 0 : changeTime(dirname(file)));

/**
 * Whether the host has lately called the hook with its settings as they are now. A headless run does so in an untrusted
 * folder, if an option or a variable grants the trust. A call from before the settings changed proves nothing.
 */
export function isCalledAnyway({ setup, place, target }: HostInstall, called: Date | undefined, now: number): boolean {
  if (workingState(called, now) !== "live") return false;
  const changes = [changeTime(target.file)];
  attempt(() =>
    setup.obstacles(place, (file) => {
      changes.push(stat(file)?.ctimeMs ?? 0);
      return readSettings(file);
    }),
  );
  return Number(called) > Math.max(...changes);
}
