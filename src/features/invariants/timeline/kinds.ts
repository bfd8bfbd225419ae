/** The built-in ways of damaging a history. */
export const MUTATION_KINDS = ["stock", "ordering", "performer", "capacity", "consumption"] as const;
export type MutationKind = (typeof MUTATION_KINDS)[number];
