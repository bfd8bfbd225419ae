import { readdirSync, readFileSync, rmSync } from "node:fs";
import { attempt } from "../../facts/disk.ts";
import { writeAtomically } from "../../files/text.ts";
import type { Project } from "../../project/project.ts";
import { teamFolder } from "../../rules/team/load.ts";
import { type OrganisationRule, RULE_ID } from "./protocol.ts";

const folderOf = (project: Project) => `${teamFolder(project.runtime.stateFolder, project.repository)}/rules/active`;

/** Read from the files themselves, so that one that was changed or removed is put right by the next sync. */
export function cachedRules(project: Project): OrganisationRule[] {
  const folder = folderOf(project);
  return (attempt(() => readdirSync(folder)) ?? [])
    .filter((name) => name.endsWith(".md"))
    .map((name) => ({ id: name.slice(0, -3), text: attempt(() => readFileSync(`${folder}/${name}`, "utf8")) ?? "" }));
}

/** Replaces the cached rules in such a way that an unchanged rule is in force throughout. */
export function cacheRules(project: Project, rules: OrganisationRule[]): void {
  if (!rules.every(({ id, text }) => RULE_ID.test(id) && typeof text === "string"))
    throw new Error("the hub sent a rule that can't be saved under its id, so the earlier rules stay in force");
  const folder = folderOf(project);
  const old = new Map(cachedRules(project).map(({ id, text }) => [id, text]));
  const wanted = new Set(rules.map(({ id }) => id));
  for (const id of old.keys()) if (!wanted.has(id)) rmSync(`${folder}/${id}.md`, { force: true, recursive: true });
  for (const { id, text } of rules) if (old.get(id) !== text) writeAtomically(`${folder}/${id}.md`, text, 0o600);
}
