import type { Effect } from "../effect.ts";
import type { MatchContext } from "../match/context.ts";
import type { Harm } from "../rule/constraint.ts";
import { printsSecret } from "../secrets/printed.ts";
import { killsBroadly } from "./processes.ts";
import { deletesResource } from "./resources.ts";
import { erasesStoredData } from "./stored-data.ts";

/** Whether a command or a tool call does this kind of harm, whichever program or tool it goes through. */
export function doesHarm(harm: Harm, effect: Effect, { facts, analysis }: MatchContext): boolean {
  if (effect.kind !== "run" && effect.kind !== "call") return false;
  switch (harm) {
    case "erase-data":
      return erasesStoredData(effect, facts);
    case "delete-resource":
      return deletesResource(effect, facts);
    case "kill-broadly":
      return effect.kind === "run" && killsBroadly(effect, analysis);
    case "print-secret":
      return effect.kind === "run" && printsSecret(effect, analysis, facts);
  }
}
