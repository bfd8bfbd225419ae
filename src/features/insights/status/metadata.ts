import { existsSync } from "node:fs";
import { join } from "node:path";
import { readIfThere, writeAtomically } from "../../../files/text.ts";
import { fieldsOf } from "../../../hosts/payload.ts";
import type { Project } from "../../../project/project.ts";
import { stat } from "../../../rules/load/stamp.ts";
import { ignoreMetadata, METADATA } from "../../../setup/metadata-file.ts";
import type { Score } from "./scores.ts";

/** The file as it was once these scores were in it. */
const saved = new WeakMap<Score[], string>();

function versionOf(file: string): string {
  const stats = stat(file);
  return `${stats?.ino} ${stats?.size} ${stats?.ctimeMs}`;
}

/** Keys that others put in the file stay. A file that isn't JSON is left for its owner. */
export function saveScores(project: Project, scores: Score[]): void {
  const { directory } = project.rules.own;
  const file = join(directory, METADATA);
  if ((scores.length === 0 && !existsSync(file)) || saved.get(scores) === versionOf(file)) return;
  const old = fieldsOf(JSON.parse(readIfThere(file, 50).trim() || "{}"));
  ignoreMetadata(directory);
  const constraints = Object.fromEntries(scores.map((score) => [score.constraint_id, score]));
  writeAtomically(file, `${JSON.stringify({ ...old, schema_version: 1, constraints }, null, 2)}\n`);
  saved.set(scores, versionOf(file));
}
