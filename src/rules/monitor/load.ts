import { existsSync } from "node:fs";
import { memo } from "../../core/memo.ts";
import type { Constraint, Problem } from "../../core/rule/constraint.ts";
import {
  ENFORCEMENT_FILE,
  type Enforcement,
  MONITOR_FILES,
  type MonitorRules,
  responseFor,
} from "../../core/rule/monitor.ts";
import { type FileCache, problemsOf } from "../load/file-cache.ts";

export interface MonitorSet {
  file: string;
  constraints: Constraint[];
  disabled: string[];
  problems: Problem[];
}

const NO_SETTINGS: Enforcement = {};

const enforced = memo((rules: MonitorRules) =>
  memo((override: Enforcement) => {
    const settings = { ...rules.enforcement, ...override };
    const constraints = rules.constraints.map((each) => ({
      ...each,
      response: responseFor(each.level, settings),
      violationFields: { message: each.statement, level: each.level, suggestion: each.advice || undefined },
    }));
    return { constraints, disabled: settings.enabled === false ? constraints.map(({ id }) => id) : rules.disabled };
  }),
);

export function findMonitor(root: string): string | undefined {
  return MONITOR_FILES.map((name) => `${root}/${name}`).find((file) => existsSync(file));
}

/** A project's Constraint Monitor rules, read in place. */
export async function loadMonitor(
  root: string,
  cacheFor: <Value>(key: string) => FileCache<Value>,
): Promise<MonitorSet | undefined> {
  const file = findMonitor(root);
  if (!file) return undefined;
  const reader = () => import("./read.ts");
  const [rules] = await cacheFor<MonitorRules>(file).load([file], async (text, _, last) =>
    (await reader()).parseMonitor(text, file, last),
  );
  const problems = rules ? problemsOf(rules, "None of its rules is enforced.") : [];
  if (!rules?.value?.constraints.length)
    return problems.length > 0 ? { file, constraints: [], disabled: [], problems } : undefined;
  const settingsFile = `${root}/${ENFORCEMENT_FILE}`;
  const parseSettings = async (text: string) => (await reader()).parseEnforcement(text, settingsFile);
  const [settings] = existsSync(settingsFile)
    ? await cacheFor<Enforcement>(settingsFile).load([settingsFile], parseSettings)
    : [];
  if (settings) problems.push(...problemsOf(settings, "Its settings aren't used."));
  return { file, ...enforced(rules.value)(settings?.value ?? NO_SETTINGS), problems };
}
