import type { DayScore } from "../../core/rule/compliance.ts";
import { inForce, type Problem } from "../../core/rule/constraint.ts";
import type { Circuit } from "../../core/verdict/breaker.ts";
import { allCircuits } from "../../enforce/overrides/circuits.ts";
import { activeOverrides, type Override } from "../../enforce/overrides/overrides.ts";
import { attempt } from "../../facts/disk.ts";
import { readSettings } from "../../files/settings.ts";
import { hostNamed, loadSetups } from "../../hosts/index.ts";
import type { Setup } from "../../hosts/setup.ts";
import { problemsOf } from "../../project/problems.ts";
import type { Project } from "../../project/project.ts";
import { lastCall } from "../../project/state/hook-calls.ts";
import { HostInstall, SCOPES } from "../../setup/host-install.ts";
import { installedElsewhere } from "../../setup/other-installs.ts";
import { type Review, reviewsDue } from "../lifecycle/reviews.ts";
import { historyOf } from "./history.ts";
import { scoredRules } from "./status/compliance.ts";

export interface Overview {
  /** Those that have counted anything. */
  circuits: (Circuit & { constraint_id: string; statement: string })[];
  reviews: (Review & { statement: string; state: string })[];
  overrides: Override[];
  /** Those that have the hook, or have ever called it here. An `obstacle` keeps a host from calling it. */
  hosts: { host: string; title: string; installed: boolean; obstacle?: string; last_called: string | null }[];
  problems: Problem[];
  rules: { in_force: number; drafts: number };
}

export async function dayScore(project: Project): Promise<DayScore> {
  const { constraints } = project.rules;
  const history = await historyOf(project);
  return history.score({ repository: project.repository }, (broken) => scoredRules(constraints, broken));
}

/** What `doctor` finds, without running anything. */
function hookOf(project: Project, setup: Setup): Overview["hosts"][number] {
  const installs = SCOPES.map((scope) => new HostInstall(project, setup, scope)).filter(
    ({ hook, place }) =>
      attempt(() => hook.state === "current" || hook.state === "partial") || installedElsewhere(project, setup, place),
  );
  const obstacles = installs.map(({ place }) =>
    attempt(() => setup.obstacles(place, readSettings))?.find(({ kind }) => kind !== "doubt"),
  );
  const [obstacle] = obstacles.every(Boolean) ? obstacles : [];
  return {
    host: setup.host.name,
    title: setup.host.title,
    installed: installs.length > 0,
    obstacle: obstacle && `${obstacle.message} ${obstacle.fix}`,
    last_called: lastCall(project, setup.host.name)?.toISOString() ?? null,
  };
}

async function hostsOf(project: Project): Promise<Overview["hosts"]> {
  const hooks = (await loadSetups()).map((setup) => hookOf(project, setup));
  const hasHook = (name?: string) => hooks.some(({ host, installed }) => host === name && installed);
  return hooks
    .filter(({ host, installed, last_called }) => (installed && !hostNamed(host).sharesHookOf) || last_called)
    .map((hook) => ({ ...hook, installed: hook.installed || hasHook(hostNamed(hook.host).borrows?.from) }));
}

export async function overview(project: Project): Promise<Overview> {
  const { constraints } = project.rules;
  const rules = new Map(constraints.filter(inForce).map((rule) => [rule.id, rule]));
  const statementOf = (id: string) => rules.get(id)?.statement ?? id;
  return {
    circuits: [...(await allCircuits(project))].map(([id, circuit]) => ({
      constraint_id: id,
      statement: statementOf(id),
      ...circuit,
    })),
    reviews: reviewsDue(project).map((review) => ({
      ...review,
      statement: statementOf(review.constraint_id),
      state: rules.get(review.constraint_id)?.state ?? "active",
    })),
    overrides: await activeOverrides(project),
    hosts: await hostsOf(project),
    problems: problemsOf(project),
    rules: { in_force: rules.size, drafts: constraints.filter(({ state }) => state === "draft").length },
  };
}
