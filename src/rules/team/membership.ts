import type { ProxySettings } from "../../network/proxy.ts";

/** In the person's config folder. A project can't choose where anything is sent. */
export const TEAM_FILE = "team.yaml";

export interface Destination {
  url: string;
  /** Nothing that was recorded before this time is sent. */
  since: string;
  proxy?: ProxySettings;
}

/** What a person has chosen to share from one repository. */
export interface Membership {
  /** The repository's name, the same for all teammates. */
  name: string;
  hub?: Destination & { token: string };
  /** An OpenTelemetry collector. */
  export?: Destination & { headers?: Record<string, string> };
  /** A file of extra certificate authorities. */
  certificates?: string;
}

/** Keyed by the repository's key on this machine. */
export type Memberships = Record<string, Membership>;
