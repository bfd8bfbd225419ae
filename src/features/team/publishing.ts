import { statSync } from "node:fs";
import { resolve } from "node:path";
import { InputError, messageOf } from "../../core/errors.ts";
import { readText } from "../../files/text.ts";
import type { Project } from "../../project/project.ts";
import { HubClient } from "./hub-client.ts";
import { joinedHub, membershipOf } from "./memberships.ts";
import type { OrganisationRule, PublishedRule } from "./protocol.ts";
import { cacheRules } from "./rule-cache.ts";
import { vetRule } from "./vet.ts";

/** By default, the hub that this repository has joined, and the token that it joined with. */
export interface HubAccess {
  hub?: string;
  token?: string;
}

function clientOf(project: Project, { hub, token }: HubAccess): HubClient {
  if (hub !== undefined) {
    if (!token) throw new InputError("Give a token for that hub, with --token or CONSTRAINT_TEAM_TOKEN.");
    return new HubClient({ url: hub, token }, project.runtime.variables);
  }
  const joined = joinedHub(project).hub;
  return new HubClient({ ...joined, token: token || joined.token }, project.runtime.variables);
}

/** Each answer lists all the rules, so they are in force here at once. */
async function ask(project: Project, access: HubAccess, method: string, path: string, body?: object) {
  const client = clientOf(project, access);
  const { rules } = await client.ask<{ rules: PublishedRule[] }>(method, path, body);
  if (membershipOf(project)?.hub?.url === client.url) cacheRules(project, rules);
  return rules;
}

function fileOf(project: Project, fileOrId: string): string {
  const path = resolve(project.environment.cwd, fileOrId);
  if (/\.md$|[\\/]/i.test(fileOrId) || statSync(path, { throwIfNoEntry: false })?.isFile()) return path;
  const { id, file, format, origin } = project.rules.find(fileOrId);
  if (format || origin === "pack")
    throw new InputError(`${id} has no rule file of its own. Write it as one, and publish that file.`);
  return file;
}

function textOf(file: string): string {
  try {
    return readText(file);
  } catch (error) {
    throw new InputError(`${file} can't be read: ${messageOf(error)}`);
  }
}

export function listRules(project: Project, access: HubAccess): Promise<PublishedRule[]> {
  return ask(project, access, "GET", "team/rules");
}

export async function publish(project: Project, named: string[], access: HubAccess): Promise<PublishedRule[]> {
  const rules = new Map<string, OrganisationRule>();
  for (const file of new Set(named.map((each) => fileOf(project, each)))) {
    const { id, text } = await vetRule(textOf(file), file);
    if (rules.has(id.toLowerCase())) throw new InputError(`${file}: another of these rules has the id ${id} too.`);
    rules.set(id.toLowerCase(), { id, text });
  }
  const all = await ask(project, access, "POST", "team/rules", { rules: [...rules.values()] });
  return all.filter(({ id }) => rules.has(id.toLowerCase()));
}

export async function withdraw(project: Project, id: string, access: HubAccess): Promise<void> {
  await ask(project, access, "DELETE", `team/rules/${encodeURIComponent(id)}`);
}
