import { nearest } from "../../core/nearest.ts";
import type { Config } from "../../core/rule/config.ts";
import type { Condition } from "../../core/rule/constraint.ts";
import type { Parsed, Yaml } from "../../files/yaml.ts";
import { PACK_RULES } from "../load/packs.ts";
import { conditionFaults } from "./constraint-checks.ts";

function faultsOf(id: string, conditions: Condition[]): string[] {
  const rule = PACK_RULES.find((each) => each.id === id);
  if (rule?.pack === "guard") return ["the guard's rules can't be narrowed."];
  if (rule)
    return conditionFaults(rule.when, conditions).map(([, message]) =>
      message.replace(/^unless: /, "a condition ").replace('this "unless"', "this condition"),
    );
  const [meant] = nearest(
    id,
    PACK_RULES.map((each) => each.id),
  );
  const hint = meant ? `Did you mean "${meant}"?` : 'To narrow a rule of your own, give it an "unless".';
  return [`there is no built-in rule of that id. ${hint}`];
}

/** Leaves out and reports each entry of `except` that can't work, so that the rest of the config still holds. */
export function withValidExceptions(config: Config, yaml: Yaml): Parsed<Config> {
  const entries = Object.entries(config.except ?? {}).map(([id, conditions]) => ({
    entry: [id, conditions] as const,
    problems: faultsOf(id, conditions).map((fault) => yaml.problem(["except", id], `except: ${id}: ${fault}`)),
  }));
  const valid = entries.filter(({ problems }) => problems.length === 0).map(({ entry }) => entry);
  return {
    value: config.except ? { ...config, except: Object.fromEntries(valid) } : config,
    problems: entries.flatMap(({ problems }) => problems),
  };
}
