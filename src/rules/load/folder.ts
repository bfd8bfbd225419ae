import { within } from "../../core/paths.ts";
import { WORKERS_FOLDER } from "../../core/rule/config.ts";
import { STATES } from "../../core/rule/constraint.ts";

const OURS = new RegExp(
  `^(metadata\\.json|\\.gitignore|(${[...STATES, "versions", WORKERS_FOLDER].join("|")})/(.*\\.md|\\.gitkeep))$`,
  "is",
);

/** A project chooses its rules' folder, and may choose one that holds its code, so not all that is in it is ours. */
export function belongsToRules(folder: string, path: string): boolean {
  return OURS.test(within(folder, path) ?? "");
}
