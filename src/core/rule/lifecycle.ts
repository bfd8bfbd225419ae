import { InputError } from "../errors.ts";
import { memo } from "../memo.ts";
import { DAY } from "../time.ts";
import type { Constraint, State } from "./constraint.ts";

export const MOVES: Record<State, State[]> = {
  draft: ["active", "retired"],
  active: ["retiring", "retired", "draft"],
  retiring: ["retired", "active", "draft"],
  retired: ["draft"],
};

export const REVIEW_DAYS = 90;
export const BUMPS = ["major", "minor", "patch"] as const;
export type Bump = (typeof BUMPS)[number];
export const FIRST_VERSION = "1.0.0";

export function checkMove(from: State, to: State): void {
  if (from === to || MOVES[from].includes(to)) return;
  throw new InputError(
    `Cannot transition from ${from} to ${to}. From ${from}, a rule can go to: ${MOVES[from].join(", ")}.`,
  );
}

const lastReview = memo(({ reviewed, created, id }: Constraint) =>
  Date.parse(reviewed ?? created ?? /^CON-(\d{4})(\d\d)(\d\d)-/.exec(id)?.slice(1).join("-") ?? ""),
);

/** Days since a rule was last reviewed or, failing that, made. Undefined if its file gives no date. */
export function daysUnreviewed(constraint: Constraint, now: number): number | undefined {
  const date = lastReview(constraint);
  return Number.isNaN(date) ? undefined : Math.floor((now - date) / DAY);
}

/** `2.3` and `v2` are read as `2.3.0` and `2.0.0`. */
export function versionParts(version: string): number[] {
  if (!/^v?\d+(\.\d+){0,2}$/.test(version)) throw new InputError(`"${version}" isn't a version. Write it as 1.2.0.`);
  return [...version.replace("v", "").split(".").map(Number), 0, 0].slice(0, 3);
}

export function bumped(version: string, bump: Bump): string {
  const at = BUMPS.indexOf(bump);
  return versionParts(version)
    .map((part, index) => (index < at ? part : index === at ? part + 1 : 0))
    .join(".");
}
