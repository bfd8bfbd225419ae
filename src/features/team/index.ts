import { UseCases } from "../../project/use-cases.ts";
import type { ExportOptions, JoinOptions, JoinPlan } from "./joining.ts";
import type { PublishedRule, SharedEvent } from "./protocol.ts";
import type { HubAccess } from "./publishing.ts";
import type { TeamStatus } from "./status.ts";
import type { SyncOptions } from "./sync.ts";

export type { ExportOptions, HubAccess, JoinOptions, JoinPlan, PublishedRule, SharedEvent, SyncOptions, TeamStatus };

/** Sharing this repository's events with a hub or an OpenTelemetry collector. No verdict ever waits for either. */
export class Team extends UseCases {
  /** What joining would send. Only the token is sent, to learn whose it is. */
  async plan(url: string, options: JoinOptions): Promise<JoinPlan> {
    return (await import("./joining.ts")).plan(await this.open(), url, options);
  }

  async join(url: string, options: JoinOptions): Promise<TeamStatus> {
    await (await import("./joining.ts")).join(await this.open(), url, options);
    return this.sync();
  }

  /** Works without the hub. Says which hub was left, and how many events it never got. */
  async leave(): Promise<{ url: string; unsent: number; told: boolean }> {
    return (await import("./joining.ts")).leave(await this.open());
  }

  /** With no URL, stops exporting. */
  async export(url?: string, options: ExportOptions = {}): Promise<TeamStatus> {
    await (await import("./joining.ts")).setExport(await this.open(), url, options);
    return this.status();
  }

  /** Asks nothing of the network. */
  async status(): Promise<TeamStatus> {
    return (await import("./status.ts")).status(await this.open());
  }

  /** The next batch, exactly as it will be sent. */
  async pending(): Promise<{ events: SharedEvent[]; observations: object[] }> {
    return (await import("./sync.ts")).pending(await this.open());
  }

  /** Sends what is waiting, and fetches the hub's rules and teammates' observations. A failure is in the status, as `error`. */
  async sync(options: SyncOptions = {}): Promise<TeamStatus> {
    return (await import("./sync.ts")).sync(await this.open(), options);
  }

  async rules(access: HubAccess = {}): Promise<PublishedRule[]> {
    return (await import("./publishing.ts")).listRules(await this.open([]), access);
  }

  /** Each is a rule's file, or the id of a rule here. Returns those that were published. */
  async publish(rules: string[], access: HubAccess = {}): Promise<PublishedRule[]> {
    return (await import("./publishing.ts")).publish(await this.open(), rules, access);
  }

  async withdraw(id: string, access: HubAccess = {}): Promise<void> {
    return (await import("./publishing.ts")).withdraw(await this.open([]), id, access);
  }
}
