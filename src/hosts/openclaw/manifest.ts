export const ID = "constraint-engine";

/** `openclaw.plugin.json`, both for this package and for the copy that `init` makes. */
export const MANIFEST = {
  id: ID,
  name: "Constraint Engine",
  description: "Checks each of the agent's actions against the rules of its workspace.",
  activation: { onStartup: true },
  contracts: { agentToolResultMiddleware: ["openclaw"] },
  skills: ["./skills"],
  configSchema: { type: "object", additionalProperties: false, properties: {} },
};
