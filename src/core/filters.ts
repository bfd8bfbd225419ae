import type { Condition } from "./constraint.ts";
import { isAgent } from "./filters/predicates.ts";

export const agentHolds = ({ agent }: Condition, caller: Parameters<typeof isAgent>[1]) =>
  !agent || isAgent(agent, caller);
