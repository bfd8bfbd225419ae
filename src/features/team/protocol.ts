import type { Response, Severity } from "../../core/rule/constraint.ts";
import type { Duration } from "../../core/verdict/prompt-commands.ts";

export const SHARED_KINDS = ["violation", "override", "overridden", "revoked"] as const;
export type SharedKind = (typeof SHARED_KINDS)[number];

/** All that an event may carry off a machine. `action` is an outline, with no arguments. */
export interface SharedData {
  violation: {
    statement: string;
    severity: Severity;
    response: Response;
    verdict: Response;
    host?: string;
    action: string;
  };
  override: { reason: string; duration: Duration };
  overridden: { reason: string; action: string };
  revoked: { reason: string; override: string };
}

export type SharedEvent = {
  [Kind in SharedKind]: {
    id: string;
    time: number;
    kind: Kind;
    /** A digest of the agent's session id. */
    session?: string;
    rule: string;
    data: SharedData[Kind];
  };
}[SharedKind];

export interface Batch {
  repository: string;
  events: SharedEvent[];
}

export const LIMITS = { events: 500, bytes: 1_000_000, rules: 1_000, ruleLength: 64_000, name: 200, text: 500 };

export interface TokenOwner {
  name: string;
  role: string;
}

export interface CheckIn {
  repository: string;
  machine: { id: string; name: string; version: string };
  /** The last call of a hook in this repository. */
  hook?: { host: string; time: number };
  /** The digest of the rules that the machine holds. */
  rules: string;
}

export interface OrganisationRule {
  id: string;
  /** The rule's file. */
  text: string;
}

export interface PublishedRule extends OrganisationRule {
  statement: string;
  by: string;
  published: string;
}

export interface CheckedIn extends TokenOwner {
  /** Absent when the machine's are current. */
  rules?: OrganisationRule[];
}

/** It names a file on every member's machine. */
export const RULE_ID = /^(?!readme(\.|$))[a-z\d][\w.-]{0,99}$/i;

/** The same on the hub and on a machine that holds the same rules. */
export function canonicalRules(rules: OrganisationRule[]): string {
  return JSON.stringify(rules.map(({ id, text }) => `${id}\n${text}`).sort());
}
