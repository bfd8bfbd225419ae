import type { RunEffect } from "../core/effect.ts";

/** The runs that must have succeeded for the shell to reach a point; "never" if it can't be reached. */
export type Succeeded = readonly RunEffect[] | "never";

/** What is known at one point of a script, for each outcome of the last command. */
export interface StatusFacts {
  ifOk: Succeeded;
  ifFailed: Succeeded;
}

export const ENDED: StatusFacts = { ifOk: "never", ifFailed: "never" };

/** Forgetting a success is safe, and keeps a long chain linear. */
const REMEMBERED = 100;

export function plus(known: Succeeded, run: RunEffect): Succeeded {
  return known === "never" ? known : [...known.slice(-REMEMBERED), run];
}

/** What is certain whichever of these branches was taken. */
export function either(...ways: Succeeded[]): Succeeded {
  return ways.reduce(
    (a, b) => (a === "never" || a === b ? b : b === "never" ? a : a.filter((run) => b.includes(run))),
    "never",
  );
}

export function both(a: Succeeded, b: Succeeded): Succeeded {
  return a === "never" || b === "never" ? "never" : [...new Set([...a, ...b])];
}

export function regardless({ ifOk, ifFailed }: StatusFacts): Succeeded {
  return ifOk === ifFailed ? ifOk : either(ifOk, ifFailed);
}

/** The status of a command whose outcome proves nothing new. */
export function knowing(known: Succeeded): StatusFacts {
  return { ifOk: known, ifFailed: known };
}

export function eitherStatus(statuses: StatusFacts[]): StatusFacts {
  return {
    ifOk: either(...statuses.map(({ ifOk }) => ifOk)),
    ifFailed: either(...statuses.map(({ ifFailed }) => ifFailed)),
  };
}
