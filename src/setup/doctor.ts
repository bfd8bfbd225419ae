import { messageOf } from "../core/errors.ts";
import { join } from "../core/paths.ts";
import { WORKERS_FOLDER } from "../core/rule/config.ts";
import { describeProblem } from "../core/rule/constraint.ts";
import { readSettings } from "../files/settings.ts";
import { INSTALL } from "../hosts/hook-command.ts";
import { hostNamed, loadSetups } from "../hosts/index.ts";
import type { InstallScope, Obstacle, Setup } from "../hosts/setup.ts";
import { onWindows } from "../hosts/shells.ts";
import type { DoctorFinding } from "../project/listener.ts";
import { problemsOf, shortPath } from "../project/problems.ts";
import type { Project } from "../project/project.ts";
import { lastCall } from "../project/state/hook-calls.ts";
import { type HookState, isCalledAnyway, isWorking, workingState } from "./hook-state.ts";
import { HostInstall, SCOPES } from "./host-install.ts";
import { installedElsewhere } from "./other-installs.ts";
import { probe } from "./probe.ts";

export interface HostDiagnosis {
  host: string;
  title: string;
  state: HookState;
  installed: boolean;
  scope?: InstallScope;
  file?: string;
  /** Null where that can't be read. */
  trusted: boolean | null;
  /** When the host itself last called the hook for this repository. The probe doesn't count. */
  last_called: string | null;
  /** Whether the installed command stopped an action that it must stop. */
  probe: "passed" | "failed" | "not run";
  findings: DoctorFinding[];
  /** What this host can't enforce. */
  limits: Setup["limits"];
}

export interface Diagnosis {
  root: string;
  /** No finding is a problem. */
  ok: boolean;
  hosts: HostDiagnosis[];
  /** Those that concern every host. */
  findings: DoctorFinding[];
}

type Examination = Pick<HostDiagnosis, "installed" | "scope" | "file" | "trusted" | "probe" | "findings"> & {
  /** Absent if nothing is wrong. */
  state?: HookState;
};

const ABSENT: Examination = { state: "not installed", installed: false, trusted: null, probe: "not run", findings: [] };

const problem = (message: string, fix: string): DoctorFinding => ({ level: "problem", message, fix });
const isProblem = ({ level }: DoctorFinding) => level === "problem";

function obstaclesOf({ setup, place, flaw }: HostInstall): Obstacle[] {
  if (flaw) return [flaw];
  try {
    return setup.obstacles(place, readSettings);
  } catch (error) {
    const message = `Its settings can't be read: ${messageOf(error)}`;
    return [{ kind: "doubt", message, fix: "Check that file." }];
  }
}

function examine(project: Project, install: HostInstall, hasWorkers: boolean, tryHook: typeof probe): Examination {
  const { hook, place, file, initCommand } = install;
  let state: typeof hook.state;
  try {
    state = hook.state;
  } catch (error) {
    return {
      ...ABSENT,
      state: "failing",
      findings: [problem(messageOf(error), `Fix ${file}, then run: ${initCommand}`)],
    };
  }
  const plugin = state === "missing" ? installedElsewhere(project, install.setup, place) : undefined;
  if (state === "missing" && !plugin) return ABSENT;
  const obstacles = obstaclesOf(install);
  const has = (kind: Obstacle["kind"]) => obstacles.some((each) => each.kind === kind);
  // If the host has really called the hook, doubts about its settings don't matter.
  const called = lastCall(project, install.setup.host.name);
  const findings = obstacles
    .filter(({ kind }) => kind !== "doubt" || !called)
    .map(
      ({ kind, message, fix }): DoctorFinding => ({ level: kind === "doubt" ? "warning" : "problem", message, fix }),
    );
  const trusted = has("trust") ? false : has("doubt") ? null : true;
  const isObstructed = findings.some(isProblem);
  const isOff = isObstructed && !isCalledAnyway(install, called, project.runtime.now());
  if (isObstructed && !isOff)
    findings.push({
      level: "warning",
      message: "It has called the hook all the same, so some sessions start with other options or variables.",
      fix: "Fix the problem above, so that every session does.",
    });
  const stateSoFar = () => (isOff ? "off" : findings.some(isProblem) ? "partial" : undefined);
  const found = { installed: true, scope: place.scope, file, trusted, findings };
  if (plugin) return { ...found, state: stateSoFar(), file: install.show(plugin), probe: "not run" };
  // An altered command could be anything that a cloned repository put there, so it isn't run.
  if (state === "altered") {
    findings.unshift(problem(`The hook in ${file} is incomplete, edited or out of date.`, `Run: ${initCommand}`));
    return { ...found, state: "failing", probe: "not run" };
  }
  if (state === "partial" && "missingEvents" in hook) {
    const gap = hook.missingEvents.map((event) => install.setup.uncheckedWithout?.[event]).find(Boolean);
    const consequence =
      gap ?? "Rules are enforced, but a worker's instructions or a remembered preference may not reach the agent.";
    const message = `The hook in ${file} lacks ${hook.missingEvents.join(", ")}. ${consequence}`;
    findings.unshift({
      level: hasWorkers || gap ? "problem" : "warning",
      message,
      fix: `Run: ${initCommand}`,
    });
  }
  if ("isOutdated" in hook && hook.isOutdated)
    findings.push({
      level: onWindows() ? "problem" : "warning",
      message: `The hook in ${file} is from an earlier version, and fails under PowerShell.`,
      fix: `Run: ${initCommand}`,
    });
  const failure = tryHook(install);
  const fix = `${INSTALL}, globally or in the project, with Node 20.19 or later on the PATH.`;
  if (failure) findings.unshift(problem(`The installed command didn't stop a forbidden action: ${failure}`, fix));
  return { ...found, state: failure ? "failing" : stateSoFar(), probe: failure ? "failed" : "passed" };
}

function diagnoseHost(
  project: Project,
  installs: HostInstall[],
  isNamed: boolean,
  tryHook: typeof probe,
): HostDiagnosis[] {
  const [first] = installs;
  const { directory, committedWorkers } = project.rules.own;
  const hasWorkers = project.world.disk.names(committedWorkers?.folder ?? join(directory, WORKERS_FOLDER)).length > 0;
  const examined = installs
    .map((each) => examine(project, each, hasWorkers, tryHook))
    .filter((each) => each !== ABSENT);
  if (!first) return [];
  const { host, limits } = first.setup;
  const called = lastCall(project, host.name);
  // A hook that it shares with another host is no sign that this one is used.
  if ((examined.length === 0 || host.sharesHookOf) && !isNamed && !called && !first.isHostInUse) return [];
  // One working hook is enough.
  const best = examined.find(({ findings }) => !findings.some(isProblem)) ?? examined[0] ?? ABSENT;
  const now = project.runtime.now();
  // An option such as `--settings` can give a session a hook that is in no file that we read.
  const isCalledWithout = best === ABSENT && isCalledAnyway(first, called, now);
  const findings = [...best.findings];
  if (best === ABSENT) {
    const unless = host.borrows ? `, unless it finds ${hostNamed(host.borrows.from).title}'s` : "";
    const message = isCalledWithout
      ? `The hook isn't installed for ${host.title}, though a session has called it. Other sessions may not.`
      : `The hook isn't installed, so no rule is enforced in ${host.title}${unless}.`;
    findings.push({ level: isNamed ? "problem" : "warning", message, fix: `Run: ${first.initCommand}` });
  } else if (best.installed && !called) {
    const fix = `Start a new ${host.title} session here, send a prompt, then run this again.`;
    findings.push({ level: "warning", message: `${host.title} has never called the hook in this project.`, fix });
  }
  return [
    {
      host: host.name,
      title: host.title,
      ...best,
      state: isCalledWithout ? "partial" : (best.state ?? workingState(called, now)),
      last_called: called?.toISOString() ?? null,
      findings,
      limits,
    },
  ];
}

/** A host without a hook of its own works if it has been calling another host's, and that one works. */
function withBorrowedHook(own: HostDiagnosis, all: HostDiagnosis[], now: number): HostDiagnosis {
  const lender = all.find(({ host }) => host === hostNamed(own.host).borrows?.from);
  if (own.installed || own.state === "failing" || !own.last_called || !lender || !isWorking(lender.state)) return own;
  const message = `${own.title} has no hook of its own, and calls ${lender.title}'s.`;
  const findings = own.findings.map((finding) => ({ ...finding, message }));
  return { ...own, state: workingState(new Date(own.last_called), now), findings };
}

/** With no names, the hosts that are in use. `tryHook` runs the installed command. */
export async function diagnoseHosts(project: Project, names: string[], tryHook = probe): Promise<HostDiagnosis[]> {
  const hosts = (await loadSetups(names)).flatMap((setup) => {
    const installs = SCOPES.map((scope) => new HostInstall(project, setup, scope));
    return diagnoseHost(project, installs, names.length > 0, tryHook);
  });
  return hosts.map((host) => withBorrowedHook(host, hosts, project.runtime.now()));
}

export async function diagnose(project: Project, names: string[]): Promise<Diagnosis> {
  const hosts = await diagnoseHosts(project, names);
  await project.rules.folders.loadAll({ search: true });
  const findings = problemsOf(project).map(
    (each): DoctorFinding => ({
      ...problem(describeProblem(each), "Fix the file, then run: constraints test"),
      ...(each.harmless && { level: "warning" }),
    }),
  );
  if (names.length === 0 && !hosts.some(({ installed }) => installed))
    findings.unshift(problem("No agent has the hook, so no rule is enforced.", "Run: constraints init"));
  const { runtime } = project;
  const { own, folders } = project.rules;
  for (const { location, rules } of [{ location: undefined, rules: own }, ...folders.loaded])
    if (rules.revision)
      findings.push({
        level: "warning",
        message: `This checkout has no rules folder${location?.folder ? ` in ${location.folder}` : ""}, so the rules come from ${rules.revision}. They are enforced.`,
        fix: `To edit them here, check out ${shortPath(project, rules.directory)}, or add it to the sparse checkout.`,
      });
  await runtime.existingStore().catch((error) => {
    findings.push(problem(`Nothing is being recorded: ${messageOf(error)}`, `Move ${runtime.storeFile} away.`));
  });
  for (const listener of project.listeners) findings.push(...((await listener.diagnose?.(project)) ?? []));
  const ok = ![...findings, ...hosts.flatMap((host) => host.findings)].some(isProblem);
  return { root: project.root, ok, hosts, findings };
}
