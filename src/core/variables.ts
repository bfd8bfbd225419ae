/** A process's environment variables. */
export type Variables = Record<string, string | undefined>;
