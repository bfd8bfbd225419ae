import { randomUUID } from "node:crypto";
import { hostname } from "node:os";
import { BUILD } from "../../core/build.ts";
import { attempt } from "../../facts/disk.ts";
import { readText, writeAtomically } from "../../files/text.ts";
import { HOSTS } from "../../hosts/index.ts";
import type { Project } from "../../project/project.ts";
import { lastCall } from "../../project/state/hook-calls.ts";
import { type CheckIn, LIMITS } from "./protocol.ts";

export const machineName = () => hostname().slice(0, LIMITS.name) || "unnamed";

/** A machine's name can change with its network, so it has a random id. */
export function machineOf({ runtime }: Project): CheckIn["machine"] {
  const file = `${runtime.stateFolder}/team/machine`;
  let id = attempt(() => readText(file).trim());
  if (!id) {
    id = randomUUID();
    writeAtomically(file, id, 0o600);
  }
  return { id, name: machineName(), version: BUILD.version };
}

export function lastHook(project: Project): CheckIn["hook"] {
  const calls = HOSTS.map(({ name }) => ({ host: name, time: lastCall(project, name)?.getTime() ?? 0 }));
  return calls.filter(({ time }) => time > 0).sort((a, b) => b.time - a.time)[0];
}
