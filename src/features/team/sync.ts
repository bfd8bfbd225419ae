import { InputError } from "../../core/errors.ts";
import { proxyIn } from "../../network/proxy.ts";
import { digestOf } from "../../project/history.ts";
import type { Project } from "../../project/project.ts";
import { teamFolder } from "../../rules/team/load.ts";
import type { Membership } from "../../rules/team/membership.ts";
import type { AuditProgress } from "../audit/audit.ts";
import { HubClient } from "./hub-client.ts";
import { lastHook, machineOf } from "./machine.ts";
import { membershipOf } from "./memberships.ts";
import { exchangeObservations, ownObservations } from "./observations.ts";
import type { Outbox } from "./outbox.ts";
import type { SyncChannel } from "./progress.ts";
import { type CheckedIn, type CheckIn, canonicalRules, type SharedEvent } from "./protocol.ts";
import { request, ServerRefusal, safeAddress } from "./request.ts";
import { cachedRules, cacheRules } from "./rule-cache.ts";
import { outboxes, status, type TeamStatus } from "./status.ts";
import { inTurn } from "./store/lock.ts";

export interface SyncOptions {
  /** Sends the hub everything since joining again. What it has already is left as it is. */
  resend?: boolean;
  /** Leaves teammates' observations for later, unless there is a new one here. */
  brief?: boolean;
  onProgress?(progress: AuditProgress): void;
}

const PATIENCE_MS = 10_000;

type Exchange = (
  project: Project,
  membership: Required<Membership>,
  outbox: Outbox,
  options: SyncOptions,
) => Promise<void>;

const EXCHANGES: Record<SyncChannel, Exchange> = {
  async hub(project, { name: repository, hub }, outbox, { brief, onProgress }) {
    const client = new HubClient(hub, project.runtime.variables);
    const checkIn: CheckIn = {
      repository,
      machine: machineOf(project),
      hook: lastHook(project),
      rules: await digestOf(canonicalRules(cachedRules(project))),
    };
    const { rules } = await client.ask<CheckedIn>("POST", "team/check-in", checkIn);
    try {
      if (rules) cacheRules(project, rules);
    } finally {
      await outbox.drain((events) => client.ask("POST", "team/events", { repository, events }), onProgress);
    }
    await exchangeObservations(project, { client, repository, outbox }, !brief);
  },

  export: ({ runtime }, { name: repository, export: { url, headers, proxy } }, outbox) =>
    outbox.drain(async (events) => {
      const { logsRequest } = await import("./telemetry.bundle.ts");
      const collector = { url: safeAddress(url), proxy: proxyIn(runtime.variables) ?? proxy };
      const json = logsRequest(repository, events);
      const { status, pause } = await request(collector, { method: "POST", headers, json });
      if (status >= 300) throw new ServerRefusal(status, `${url} answered ${status}.`, pause);
    }),
};

export async function pending(project: Project): Promise<{ events: SharedEvent[]; observations: object[] }> {
  const [channel, outbox] = outboxes(project, membershipOf(project))[0] ?? [];
  const unsent = channel === "hub" ? outbox?.unsentOf(await ownObservations(project)) : undefined;
  return { events: (await outbox?.pending()) ?? [], observations: unsent?.map(([, each]) => each) ?? [] };
}

export async function sync(project: Project, options: SyncOptions): Promise<TeamStatus> {
  const membership = membershipOf(project);
  if (!membership) throw new InputError("This repository shares nothing. Run: constraints team join URL");
  const exchange = ([channel, outbox]: [SyncChannel, Outbox]) => {
    // A collector would count them twice.
    if (options.resend && channel === "hub") outbox.rewind();
    return outbox.attempt(() => EXCHANGES[channel](project, membership as Required<Membership>, outbox, options));
  };
  const lock = `${teamFolder(project.runtime.stateFolder, project.repository)}/lock`;
  if (!(await inTurn(lock, PATIENCE_MS, () => Promise.all(outboxes(project, membership).map(exchange)))))
    throw new InputError("Another sync of this repository is still running. To follow it: constraints team status");
  return status(project);
}
