import type { Constraint, Problem } from "../../core/rule/constraint.ts";
import { nameFor } from "../../files/text.ts";
import type { Loaded } from "../load/file-cache.ts";
import type { Destination, Membership } from "./membership.ts";

/** What the rule cache knows of a membership: no token or header. */
export type Joined = Pick<Membership, "name" | "certificates"> & { hub?: Destination; export?: Destination };

export interface TeamRules {
  /** Absent unless the person shares this repository's events. */
  joined?: Joined;
  /** The organisation's rules, as the hub last gave them. */
  constraints: Constraint[];
  problems: Problem[];
}

export const NO_TEAM: TeamRules = { constraints: [], problems: [] };

/** Holds what came from a repository's hub, and how far its events have been sent. */
export function teamFolder(stateFolder: string, repository: string): string {
  return `${stateFolder}/team/${nameFor(repository).replace(".json", "")}`;
}

export async function parseJoined(text: string, file: string): Promise<Loaded<Record<string, Joined>>> {
  const { value, problems } = (await import("./memberships-file.ts")).parseMemberships(text, file);
  const plain = (to?: Destination) => to && { url: to.url, since: to.since };
  const joined = Object.entries(value ?? {}).map(([repository, each]) => [
    repository,
    { ...each, hub: plain(each.hub), export: plain(each.export) },
  ]);
  return { value: value && Object.fromEntries(joined), problems };
}
