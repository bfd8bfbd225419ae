import type { Problem } from "../../core/rule/constraint.ts";
import type { Workspace } from "../../project/project.ts";
import type { Joined } from "../../rules/team/load.ts";
import { Outbox, type OutboxStatus } from "./outbox.ts";
import { CHANNELS, type Channel } from "./progress.ts";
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

export function outboxes(workspace: Workspace, joined: Joined | undefined): [Channel, Outbox][] {
  return CHANNELS.flatMap((channel) => {
    const destination = joined?.[channel];
    return destination ? [[channel, new Outbox(workspace, channel, destination)]] : [];
  });
}

export async function status(workspace: Workspace): Promise<TeamStatus> {
  const { joined, problems } = workspace.team;
  const rules = joined?.hub ? cachedRules(workspace).map(({ id }) => id) : [];
  const report: TeamStatus = { joined: joined?.hub !== undefined, repository: joined?.name, rules };
  for (const [channel, outbox] of outboxes(workspace, joined)) report[channel] = await outbox.status();
  return problems.length > 0 ? { ...report, problems } : report;
}
