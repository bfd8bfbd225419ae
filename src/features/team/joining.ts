import { rmSync } from "node:fs";
import { resolve } from "node:path";
import { InputError } from "../../core/errors.ts";
import { proxyIn } from "../../network/proxy.ts";
import type { Project } from "../../project/project.ts";
import { teamFolder } from "../../rules/team/load.ts";
import type { Membership } from "../../rules/team/membership.ts";
import { HubClient } from "./hub-client.ts";
import { machineName, machineOf } from "./machine.ts";
import { changeMembership, joinedHub, membershipOf } from "./memberships.ts";
import { Outbox } from "./outbox.ts";
import { progressFile } from "./progress.ts";
import { SHARED_KINDS, type SharedEvent, type TokenOwner } from "./protocol.ts";
import { type RepositoryName, repositoryName } from "./repository-name.ts";
import { safeAddress } from "./request.ts";
import { Sharing } from "./shareable.ts";

export interface JoinOptions {
  token: string;
  /** Its name on the hub. By default, that comes from its remote. */
  repository?: string;
  /** Also send the violations and overrides from before joining. */
  history?: boolean;
}

export interface ExportOptions {
  headers?: Record<string, string>;
}

export interface JoinPlan {
  url: string;
  person: string;
  role: string;
  repository: string;
  machine: string;
  /** This repository's latest event of each kind, in the form in which it would be sent. */
  examples: SharedEvent[];
}

const nowOf = ({ runtime }: Project) => new Date(runtime.now()).toISOString();

/** The process that sends in the background inherits no variables. */
function certificatesOf({ runtime, environment }: Project): string | undefined {
  const file = runtime.variables.NODE_EXTRA_CA_CERTS;
  return file ? resolve(environment.cwd, file) : undefined;
}

async function prepare(project: Project, url: string, { token, repository }: JoinOptions) {
  const hub = new HubClient({ url, token }, project.runtime.variables);
  const old = membershipOf(project);
  if (old?.hub && old.hub.url !== hub.url)
    throw new InputError(`This repository has joined ${old.hub.url}. First run: constraints team leave`);
  const identity = await hub.ask<TokenOwner>("GET", "session");
  if (identity.role === "viewer")
    throw new InputError(`That is a viewer's token, for the dashboard at ${hub.url}. Joining needs a member's.`);
  const name = repository?.trim().toLowerCase() || (old?.hub && old.name);
  const named: RepositoryName = name ? { name } : await repositoryName(project);
  return { hub, identity, ...named };
}

export async function plan(project: Project, url: string, options: JoinOptions): Promise<JoinPlan> {
  const { hub, identity, name } = await prepare(project, url, options);
  const sharing = new Sharing(project);
  const examples: SharedEvent[] = [];
  for (const kind of SHARED_KINDS) {
    const stored = await project.history.last({ kind });
    const event = stored && (await sharing.of(stored));
    if (event) examples.push(event);
  }
  const { name: person, role } = identity;
  return { url: hub.url, person, role, repository: name, machine: machineName(), examples };
}

/** Joining the same hub again, as with a new token, keeps the outbox's place. */
export async function join(project: Project, url: string, options: JoinOptions): Promise<void> {
  const { hub, name, fingerprint } = await prepare(project, url, options);
  const { repository } = await hub.ask<{ repository: string }>("POST", "team/join", { repository: name, fingerprint });
  await changeMembership(project, `joined ${hub.url}`, (old) => {
    if (!old?.hub || options.history) rmSync(progressFile(project, "hub"), { force: true });
    const since = options.history ? new Date(0).toISOString() : (old?.hub?.since ?? nowOf(project));
    const certificates = certificatesOf(project) ?? old?.certificates;
    const joined = { url: hub.url, since, token: options.token.trim(), proxy: hub.proxy };
    return { ...old, name: repository, hub: joined, certificates };
  });
}

export async function leave(project: Project): Promise<{ url: string; unsent: number; told: boolean }> {
  const { name, hub } = joinedHub(project);
  const { waiting } = await new Outbox(project, "hub", hub).status();
  await changeMembership(project, `left ${hub.url}`, (old) => old && { ...old, hub: undefined });
  const folder = teamFolder(project.runtime.stateFolder, project.repository);
  for (const path of [`${folder}/rules`, progressFile(project, "hub")]) rmSync(path, { force: true, recursive: true });
  const tell = async () =>
    new HubClient(hub, project.runtime.variables).ask("POST", "team/leave", {
      repository: name,
      machine: machineOf(project).id,
    });
  return { url: hub.url, unsent: waiting, told: await tell().then(Boolean, () => false) };
}

export async function setExport(project: Project, typed: string | undefined, { headers }: ExportOptions) {
  const address = typed === undefined ? undefined : safeAddress(typed);
  const url = address && (address.endsWith("/v1/logs") ? address : `${address}/v1/logs`);
  const name = membershipOf(project)?.name ?? (await repositoryName(project)).name;
  await changeMembership(project, url ? `exports to ${url}` : "stopped exporting", (old): Membership => {
    const same = url && old?.export?.url === url ? old.export : undefined;
    if (!same) rmSync(progressFile(project, "export"), { force: true });
    const proxy = proxyIn(project.runtime.variables);
    const destination = url ? { url, since: same?.since ?? nowOf(project), headers, proxy } : undefined;
    return { ...old, name, export: destination, certificates: certificatesOf(project) ?? old?.certificates };
  });
}
