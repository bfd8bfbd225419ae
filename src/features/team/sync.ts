import { InputError } from "../../core/errors.ts";
import { digestOf } from "../../project/history.ts";
import type { Workspace } from "../../project/project.ts";
import { teamFolder } from "../../rules/team/load.ts";
import type { Membership } from "../../rules/team/membership.ts";
import type { Progress } from "../audit/audit.ts";
import { HubClient, Refusal, safeAddress } from "./hub-client.ts";
import { lastHook, machineOf } from "./machine.ts";
import { membershipOf } from "./memberships.ts";
import { exchangeObservations, ownObservations } from "./observations.ts";
import type { Outbox } from "./outbox.ts";
import type { Channel } from "./progress.ts";
import { type CheckedIn, type CheckIn, canonicalRules, type SharedEvent } from "./protocol.ts";
import { cachedRules, cacheRules } from "./rule-cache.ts";
import { outboxes, status, type TeamStatus } from "./status.ts";
import { inTurn } from "./store/lock.ts";

export interface SyncOptions {
  /** Sends the hub everything since joining again. What it has already is left as it is. */
  resend?: boolean;
  /** Leaves teammates' observations for later, unless there is a new one here. */
  brief?: boolean;
  onProgress?(progress: Progress): void;
}

const PATIENCE_MS = 10_000;

type Exchange = (
  workspace: Workspace,
  membership: Required<Membership>,
  outbox: Outbox,
  options: SyncOptions,
) => Promise<void>;

const EXCHANGES: Record<Channel, Exchange> = {
  async hub(workspace, { name: repository, hub }, outbox, { brief, onProgress }) {
    const client = new HubClient(hub);
    const checkIn: CheckIn = {
      repository,
      machine: machineOf(workspace),
      hook: lastHook(workspace),
      rules: await digestOf(canonicalRules(cachedRules(workspace))),
    };
    const { rules } = await client.ask<CheckedIn>("POST", "team/check-in", checkIn);
    try {
      if (rules) cacheRules(workspace, rules);
    } finally {
      await outbox.drain((events) => client.ask("POST", "team/events", { repository, events }), onProgress);
    }
    await exchangeObservations(workspace, { client, repository, outbox }, !brief);
  },

  export: (_, { name: repository, export: { url, headers } }, outbox) =>
    outbox.drain(async (events) => {
      const { exportEvents } = await import("./telemetry.bundle.ts");
      const failure = await exportEvents({ url: safeAddress(url), headers, repository }, events);
      if (typeof failure?.code === "number") throw new Refusal(failure.code, `${url} answered ${failure.code}.`);
      if (failure) throw new Error(`${url} can't be reached: ${failure.message || failure.code}`);
    }),
};

export async function pending(workspace: Workspace): Promise<{ events: SharedEvent[]; observations: object[] }> {
  const [channel, outbox] = outboxes(workspace, membershipOf(workspace))[0] ?? [];
  const unsent = channel === "hub" ? outbox?.unsentOf(await ownObservations(workspace)) : undefined;
  return { events: (await outbox?.pending()) ?? [], observations: unsent?.map(([, each]) => each) ?? [] };
}

export async function sync(workspace: Workspace, options: SyncOptions): Promise<TeamStatus> {
  const membership = membershipOf(workspace);
  if (!membership) throw new InputError("This repository shares nothing. Run: constraints team join URL");
  const exchange = ([channel, outbox]: [Channel, Outbox]) => {
    // A collector would count them twice.
    if (options.resend && channel === "hub") outbox.rewind();
    return outbox.attempt(() => EXCHANGES[channel](workspace, membership as Required<Membership>, outbox, options));
  };
  const lock = `${teamFolder(workspace.runtime.stateFolder, workspace.project.repository)}/lock`;
  if (!(await inTurn(lock, PATIENCE_MS, () => Promise.all(outboxes(workspace, membership).map(exchange)))))
    throw new InputError("Another sync of this repository is still running. To follow it: constraints team status");
  return status(workspace);
}
