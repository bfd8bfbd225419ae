import { within } from "../../core/paths.ts";
import { WORKERS_FOLDER } from "../../core/rule/config.ts";
import { STATES } from "../../core/rule/constraint.ts";

const OURS = new RegExp(
  `^(metadata\\.json|\\.gitignore|(${[...STATES, "versions", WORKERS_FOLDER].join("|")})/(.*\\.md|\\.gitkeep))$`,
  "is",
);

/** Whether a path in the rules folder is ours. A project may choose a rules folder that also holds its code. */
export function belongsToRules(folder: string, path: string): boolean {
  return OURS.test(within(folder, path) ?? "");
}
