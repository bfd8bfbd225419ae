const NAMES = ["HARNESS.md", "harness.md", "Harness.md", "HARNESS.MD"];
/** From the project's root. The first that exists is read. */
export const HARNESS_FILES = [...NAMES, ...NAMES.map((name) => `.claude/${name}`)];

export const HARNESS_SCOPES = ["commit", "pr", "weekly", "manual"] as const;
export type HarnessScope = (typeof HARNESS_SCOPES)[number];

export const NO_TOOL = "it names no Tool";

/** What HARNESS.md says of a rule, which may be more than can be checked here. */
export interface Declaration {
  section: "constraints" | "garbage-collection";
  tier: Tier;
  scopes: HarnessScope[];
  /** Why a deterministic rule has no command to run. */
  not_runnable?: string;
  /** The workflow file that its Tool names in place of a command. */
  workflow?: string;
  auto_fix?: boolean;
  /** Every field, under its name as written. */
  fields: Record<string, string>;
}

/** A heading as an id. */
export function slugOf(heading: string): string {
  const words = heading
    .normalize("NFC")
    .toLowerCase()
    .replace(/['\u2019]/g, "")
    .match(/[\p{L}\p{M}\p{N}]+/gu);
  return words?.join("-") ?? "rule";
}

export const TIERS = ["unverified", "agent", "deterministic"] as const;

export type Tier = (typeof TIERS)[number];
