import { existsSync, rmSync } from "node:fs";
import { InputError } from "../../core/errors.ts";
import { describeProblem } from "../../core/rule/constraint.ts";
import { readText, writeAtomically } from "../../files/text.ts";
import type { Project } from "../../project/project.ts";
import { type Membership, type Memberships, TEAM_FILE } from "../../rules/team/membership.ts";
import { formatMemberships, parseMemberships } from "../../rules/team/memberships-file.ts";

const fileOf = ({ environment }: Project) => `${environment.configFolder}/${TEAM_FILE}`;

function readAll(file: string): Memberships {
  if (!existsSync(file)) return {};
  const { value, problems } = parseMemberships(readText(file), file);
  if (!value) throw new InputError(problems.map(describeProblem).join("\n"));
  return value;
}

export function membershipOf(project: Project): Membership | undefined {
  return readAll(fileOf(project))[project.repository];
}

export function joinedHub(project: Project): Membership & Required<Pick<Membership, "hub">> {
  const membership = membershipOf(project);
  if (!membership?.hub) throw new InputError("This repository hasn't joined a hub. Run: constraints team join URL");
  return { ...membership, hub: membership.hub };
}

/** `what` goes into the audit trail. A membership with nowhere to send is removed. */
export function changeMembership(
  project: Project,
  what: string,
  change: (old: Membership | undefined) => Membership | undefined,
): Promise<void> {
  const file = fileOf(project);
  return project.history.audited(undefined, undefined, () => {
    const { [project.repository]: old, ...all } = readAll(file);
    const changed = change(old);
    if (changed?.hub || changed?.export) all[project.repository] = changed;
    if (Object.keys(all).length === 0) rmSync(file, { force: true });
    else writeAtomically(file, formatMemberships(all), 0o600);
    return [what, undefined];
  });
}
