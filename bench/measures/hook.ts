import { count, type Row } from "../row.ts";
import { FORBIDDEN_COMMAND, projectRules } from "../rules/project.ts";
import { runningDaemon, withDaemon } from "../setup/daemon.ts";
import type { Data } from "../setup/data.ts";
import { install } from "../setup/install.ts";
import { bash } from "../setup/payload.ts";
import { type Race, raceHooks } from "../setup/race.ts";
import { seeded, shuffled } from "../setup/random.ts";
import { relocate } from "../setup/relocate.ts";
import { inSandbox, type Sandbox } from "../setup/sandbox.ts";

export async function hook(data: Data): Promise<Row[]> {
  return [await daemonUp(data, 100, 10)];
}

export async function hookWithManyRules(data: Data): Promise<Row[]> {
  return [await daemonUp(data, 1000, 5)];
}

export async function hookWithoutDaemon(data: Data): Promise<Row[]> {
  return [await daemonOff(data, 100), await daemonOff(data, 1000)];
}

function daemonUp(data: Data, rules: number, timesFaster: number): Promise<Row> {
  return inSandbox((sandbox) => {
    const measure = `Whole hook, daemon up, packs + ${count(rules)} rules`;
    const race = { ...prepare(sandbox, data, rules, 230), warmUp: 30, measure, timesFaster };
    return withDaemon(sandbox, () => raceHooks(sandbox, race));
  });
}

function daemonOff(data: Data, rules: number): Promise<Row> {
  return inSandbox((sandbox) => {
    const off = { ...sandbox, env: { ...sandbox.env, CONSTRAINT_ENGINE_DAEMON: "off" } };
    const measure = `Whole hook, no daemon, packs + ${count(rules)} rules`;
    const row = raceHooks(off, { ...prepare(off, data, rules, 85), warmUp: 5, measure, timesFaster: 1 });
    if (runningDaemon(sandbox)) throw new Error("A daemon started in spite of CONSTRAINT_ENGINE_DAEMON=off.");
    return row;
  });
}

export function prepare(
  sandbox: Sandbox,
  data: Data,
  rules: number,
  calls: number,
): Pick<Race, "hookCommand" | "calls" | "forbiddenByProject"> {
  const sample = shuffled(data.real, seeded(1)).slice(0, calls);
  return {
    hookCommand: install(sandbox, projectRules(rules)),
    calls: relocate(sandbox, sample).map(({ command }) => bash(command)),
    forbiddenByProject: bash(FORBIDDEN_COMMAND),
  };
}
