import { existsSync, readdirSync, readFileSync, rmdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { writeAtomically } from "../formats/files.ts";
import skills from "./skills.generated.json" with { type: "json" };

const MARK = "Written by `constraints init`";

function files(folder: string): { file: string; text: string; old?: string }[] {
  return Object.entries(skills as Record<string, string>).map(([name, text]) => {
    const file = join(folder, name, "SKILL.md");
    return { file, text, old: existsSync(file) ? readFileSync(file, "utf8") : undefined };
  });
}

/** Returns the files that were left alone, because someone else's skill has that name. */
export function installSkills(folder: string): string[] {
  const all = files(folder);
  const foreign = all.filter(({ old }) => old !== undefined && !old.includes(MARK));
  for (const skill of all)
    if (!foreign.includes(skill) && skill.old !== skill.text) writeAtomically(skill.file, skill.text);
  return foreign.map(({ file }) => file);
}

export function removeSkills(folder: string): void {
  for (const { file, old } of files(folder)) {
    if (!old?.includes(MARK)) continue;
    rmSync(file);
    for (const parent of [dirname(file), folder]) if (readdirSync(parent).length === 0) rmdirSync(parent);
  }
}
