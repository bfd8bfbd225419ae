import { memo } from "../../core/memo.ts";
import type { Project } from "../../project/project.ts";
import type { Runtime } from "../../project/runtime.ts";
import { diagnoseHosts, type HostDiagnosis } from "../../setup/doctor.ts";
import { probe } from "../../setup/probe.ts";

export interface HostHook extends Pick<HostDiagnosis, "host" | "title" | "state" | "installed" | "last_called"> {
  /** The first problem that `doctor` finds, or why there is no hook, with its fix. */
  obstacle?: string;
}

/** A probe starts a process, and an open page asks after every change, so each result is used for this long. */
const PROBE_FRESH_MS = 20_000;

const probesOf = memo((_: Runtime) => new Map<string, { time: number; failure?: string }>());

function recentProbe(runtime: Runtime): typeof probe {
  return (install) => {
    const key = JSON.stringify([install.setup.host.name, install.place.root, install.target.command]);
    const last = probesOf(runtime).get(key);
    if (last && Math.abs(runtime.now() - last.time) < PROBE_FRESH_MS) return last.failure;
    const failure = probe(install);
    probesOf(runtime).set(key, { time: runtime.now(), failure });
    return failure;
  };
}

/** What `doctor` says of each host that is in use. */
export async function hooksOf(project: Project): Promise<HostHook[]> {
  const hosts = await diagnoseHosts(project, [], recentProbe(project.runtime));
  return hosts.map(({ host, title, state, installed, last_called, findings }) => {
    const isMissing = state === "not installed" || state === "partial";
    const finding = findings.find(({ level }) => level === "problem") ?? (isMissing ? findings[0] : undefined);
    const obstacle = finding && `${finding.message.replace(/\.?$/, ".")} ${finding.fix}`;
    return { host, title, state, installed, last_called, obstacle };
  });
}
