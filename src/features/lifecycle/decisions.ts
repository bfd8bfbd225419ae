import { join } from "node:path";
import { InputError } from "../../core/errors.ts";
import { nearest } from "../../core/nearest.ts";
import { CONFIG_FILES, DEFAULTS, type Settings } from "../../core/rule/config.ts";
import { circuitOf } from "../../enforce/overrides/circuits.ts";
import { readIfThere, writeAtomically } from "../../files/text.ts";
import type { Project } from "../../project/project.ts";
import { sessionFacts } from "../../project/session-facts.ts";

export type Thresholds = Settings["thresholds"];

/** A person approves the working files as they are now. */
export async function approve(project: Project, name: string): Promise<{ name: string; constraints: string[] }> {
  const needing = project.rules.known.filter(({ require }) => require?.approval?.includes(name));
  if (needing.length === 0) {
    const names = [...new Set(project.rules.known.flatMap(({ require }) => require?.approval ?? []))];
    const hint =
      names.length > 0
        ? `Those that rules ask for are: ${[...new Set([...nearest(name, names), ...names])].join(", ")}.`
        : "No rule here has `require.approval`.";
    throw new InputError(`No rule asks for the approval "${name}". ${hint}`);
  }
  const { snapshot } = await sessionFacts(project, undefined).history.state(project.root);
  await project.history.append({ kind: "approval", name, data: { snapshot, by: project.person } });
  return { name, constraints: needing.map(({ id }) => id) };
}

export async function resetCircuit(
  project: Project,
  id: string,
  reason?: string,
): Promise<{ constraint_id: string; was: string; state: "CLOSED" }> {
  const constraint = project.rules.find(id);
  const circuit = await circuitOf(project, constraint);
  if (!circuit)
    throw new InputError(`${constraint.id} has no circuit breaker: only a project's active rules have one.`);
  await project.history.append({ kind: "breaker", rule: constraint.id, data: { step: "reset" } });
  return project.history.audited(constraint.id, reason, () => [
    `circuit ${circuit.state} → CLOSED`,
    { constraint_id: constraint.id, was: circuit.state, state: "CLOSED" },
  ]);
}

/** Writes the values into the project's config, and leaves the rest of that file as it is. */
export async function setThresholds(project: Project, values: Partial<Thresholds> | "reset"): Promise<Thresholds> {
  const { setYamlValue } = await import("../../files/yaml-edit.ts");
  const { settings } = project;
  const { own } = project.rules;
  const file = own.configFile ?? join(project.root, CONFIG_FILES[1]);
  const wanted = Object.entries(values === "reset" ? DEFAULTS.thresholds : values).filter(
    ([, value]) => value !== undefined,
  );
  const changes =
    values === "reset"
      ? wanted.filter(([key, value]) => settings.thresholds[key as keyof Thresholds] !== value)
      : wanted;
  if (changes.length === 0) return settings.thresholds;
  return project.history.audited(undefined, undefined, () => {
    const text = readIfThere(file);
    writeAtomically(
      file,
      changes.reduce((current, [key, value]) => setYamlValue(current, ["thresholds", key], value, file), text),
    );
    return [
      `thresholds ${changes.map(([key, value]) => `${key}=${value}`).join(" ")}`,
      { ...settings.thresholds, ...Object.fromEntries(changes) },
    ];
  });
}
