export const AUTHORS = ["person", "agent"] as const;

export interface Author {
  saved_by: (typeof AUTHORS)[number];
  /** The person's login, or the agent's host. */
  name: string;
}

/** A remembered preference. Times are Unix milliseconds. */
export interface MemoryEntry extends Author {
  scope: string;
  key: string;
  value: string;
  updated_at: number;
}

/** One state of an entry. A deletion has no value. */
export interface MemoryVersion extends Author {
  revision: number;
  value: string | null;
  updated_at: number;
}

/** The scopes that reach every session of a project. Any other is the key of a session or a user. */
export const SHARED_SCOPES = ["project", "global"];

export function scopeNamed(typed: string): string {
  return SHARED_SCOPES.find((scope) => scope === typed.normalize("NFKC").trim().toLowerCase()) ?? typed;
}

/** Narrowest first. */
export function scopesOfSession(own: string | undefined): string[] {
  return [...new Set([...(own === undefined ? [] : [scopeNamed(own)]), ...SHARED_SCOPES])];
}

/** The options that name an entry in a command that we suggest. A name that a shell would act on is left to be typed. */
export function optionsFor(scope: string, key: string): string {
  const plain = (name: string, blank: string) => (/^[\w.:@-]+$/.test(name) ? name : blank);
  return `--scope ${plain(scopeNamed(scope), "SCOPE")} --key ${plain(key, "KEY")}`;
}
