import type { Problem } from "../../core/rule/constraint.ts";
import type { Project } from "../../project/project.ts";
import type { Joined } from "../../rules/team/load.ts";
import { Outbox, type OutboxStatus } from "./outbox.ts";
import { CHANNELS, type SyncChannel } from "./progress.ts";
import { cachedRules } from "./rule-cache.ts";

export interface TeamStatus {
  joined: boolean;
  repository?: string;
  hub?: OutboxStatus;
  export?: OutboxStatus;
  /** The ids of the organisation's rules that this machine holds. */
  rules: string[];
  /** In the person's team file, or in those rules. Absent when there are none. */
  problems?: Problem[];
}

export function outboxes(project: Project, joined: Joined | undefined): [SyncChannel, Outbox][] {
  return CHANNELS.flatMap((channel) => {
    const destination = joined?.[channel];
    return destination ? [[channel, new Outbox(project, channel, destination)]] : [];
  });
}

export async function status(project: Project): Promise<TeamStatus> {
  const { joined, problems } = project.rules.team;
  const rules = joined?.hub ? cachedRules(project).map(({ id }) => id) : [];
  const report: TeamStatus = { joined: joined?.hub !== undefined, repository: joined?.name, rules };
  for (const [channel, outbox] of outboxes(project, joined)) report[channel] = await outbox.status();
  return problems.length > 0 ? { ...report, problems } : report;
}
