import type { Variables } from "../core/variables.ts";
import { DEFAULT_HOST, HOSTS } from "../hosts/index.ts";

/**
 * An agent inherits the variables of the one that started it, which is most often the default host. So that is tried
 * last.
 */
const INNERMOST_FIRST = [...HOSTS.filter((host) => host !== DEFAULT_HOST), DEFAULT_HOST];

/** What each host sets for the commands that its agent runs: variable → host. */
export const AGENT_VARIABLES = Object.fromEntries(
  INNERMOST_FIRST.flatMap(({ name, variables }) => variables.agent.map((variable) => [variable, name])),
);

/** The agent that is running this command, if one is. */
export function callingAgent(variables: Variables): { host: string; session?: string } | undefined {
  const host = Object.entries(AGENT_VARIABLES).find(([variable]) => variables[variable])?.[1];
  const sessions = INNERMOST_FIRST.map(({ variables: { session } }) => session && variables[session]);
  return host ? { host, session: sessions.find(Boolean) } : undefined;
}
