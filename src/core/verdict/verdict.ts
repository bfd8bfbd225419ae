import type { Response } from "../rule/constraint.ts";

export type Verdict = Response | "pass";

export function stops(verdict: Verdict): boolean {
  return verdict === "deny" || verdict === "ask";
}
