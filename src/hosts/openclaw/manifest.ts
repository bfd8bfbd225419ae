export const ID = "constraint-engine";
export const NAME = "Constraint Engine";
export const DESCRIPTION = "Checks each of the agent's actions against the rules of its workspace.";
export const RUNTIMES = ["openclaw"];

/** `openclaw.plugin.json`, both for this package and for the copy that `init` makes. */
export const MANIFEST = {
  id: ID,
  name: NAME,
  description: DESCRIPTION,
  activation: { onStartup: true },
  contracts: { agentToolResultMiddleware: RUNTIMES },
  skills: ["./skills"],
  configSchema: { type: "object", additionalProperties: false, properties: {} },
};
