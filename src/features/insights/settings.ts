import { existsSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "../../core/errors.ts";
import { isWithin } from "../../core/paths.ts";
import { LEVELS, type Level } from "../../core/rule/compliance.ts";
import { CONFIG_FILES, PACKS, type Settings } from "../../core/rule/config.ts";
import { describeProblem, type Problem } from "../../core/rule/constraint.ts";
import { ENFORCEMENT_FILE, type Enforcement, responseFor } from "../../core/rule/monitor.ts";
import { readIfThere, writeAtomically } from "../../files/text.ts";
import { setYamlList, setYamlValue } from "../../files/yaml-edit.ts";
import { shortPath } from "../../project/problems.ts";
import type { Project } from "../../project/project.ts";
import { parseConfig } from "../../rules/format/config.ts";
import { PACK_RULES } from "../../rules/load/packs.ts";
import { mergeRules } from "../../rules/monitor/edit.ts";
import { parseEnforcement, parseMonitor } from "../../rules/monitor/read.ts";
import { isSwitchable } from "./rules.ts";

type Levels = Record<Level, "deny" | "warn" | "log">;

export interface ProjectSettings extends Settings {
  file: string;
  /** The person's own config, if it chooses the packs. A pack is then switched there, so teammates keep theirs. */
  personal_packs_file?: string;
  packs: { name: string; enabled: boolean; rules: number }[];
  /** What each level of a Constraint Monitor rule does. Absent if the project has no such rules. */
  levels?: Levels;
}

export type SettingsChange = { [Group in keyof Settings]?: Partial<Settings[Group]> } & {
  packs?: Partial<Record<(typeof PACKS)[number], boolean>>;
  levels?: Partial<Levels>;
};

const configFile = (project: Project) => project.rules.own.configFile ?? join(project.rulesRoot, CONFIG_FILES[1]);
const enforcementFile = (project: Project) => join(project.rulesRoot, ENFORCEMENT_FILE);

/** The configs that list packs. The first one decides. */
function packLists({ rules, root }: Project) {
  const above = rules.folders.loaded.filter(({ location }) => isWithin(location.root, root));
  return [rules.own, ...above.map((folder) => folder.rules), rules.personal].filter(({ config }) => config.packs);
}

const packsOn = (project: Project): readonly string[] => packLists(project)[0]?.config.packs ?? PACKS;

function personalPacksFile(project: Project): string | undefined {
  const { personal } = project.rules;
  return packLists(project)[0] === personal ? personal.configFile : undefined;
}

function levelsOf(project: Project): Levels | undefined {
  const { monitorFile } = project.rules.own;
  if (!monitorFile) return undefined;
  const file = enforcementFile(project);
  const enforcement: Enforcement = {
    ...parseMonitor(readIfThere(monitorFile), monitorFile).value?.enforcement,
    ...(existsSync(file) && parseEnforcement(readIfThere(file), file).value),
  };
  return Object.fromEntries(LEVELS.map((level) => [level, responseFor(level, enforcement)])) as Levels;
}

export function settingsOf(project: Project): ProjectSettings {
  const personal = personalPacksFile(project);
  return {
    ...project.settings,
    file: shortPath(project, configFile(project)),
    personal_packs_file: personal && shortPath(project, personal),
    packs: PACKS.map((name) => ({
      name,
      enabled: name === "guard" || packsOn(project).includes(name),
      rules: PACK_RULES.filter(({ pack }) => pack === name).length,
    })),
    levels: levelsOf(project),
  };
}

function refuse(problems: Problem[]): void {
  if (problems.length > 0) throw new InputError(`${problems.map(describeProblem).join("\n")}\nNothing was changed.`);
}

/** Reads and writes the file under the store's lock, and only if the result can be read back. */
function edit(
  project: Project,
  { file, what, rule }: { file: string; what: string; rule?: string },
  change: (text: string) => string,
  read: (text: string, file: string) => { problems: Problem[] } = parseConfig,
): Promise<void> {
  return project.history.audited(rule, undefined, () => {
    const text = change(readIfThere(file));
    refuse(read(text, shortPath(project, file)).problems);
    writeAtomically(file, text);
    return [what, undefined];
  });
}

const describe = (values: object) =>
  Object.entries(values)
    .map(([key, value]) => `${key}=${value}`)
    .join(" ");

async function setLevels(project: Project, change: Partial<Levels>): Promise<void> {
  const { monitorFile } = project.rules.own;
  if (!monitorFile) throw new InputError("Levels belong to Constraint Monitor's rules, and this project has none.");
  const levels = { ...levelsOf(project), ...change };
  const those = (response: string) => LEVELS.filter((level) => levels[level] === response);
  const lists = { blocking_levels: those("deny"), warning_levels: those("warn"), info_levels: those("log") };
  const overriding = existsSync(enforcementFile(project));
  const file = overriding ? enforcementFile(project) : monitorFile;
  const set = (text: string) => {
    const top = !overriding || /"enforcement"\s*:/.test(text) ? ["enforcement"] : [];
    if (!overriding)
      return Object.entries(lists).reduce((now, [key, list]) => setYamlList(now, [...top, key], list, file), text);
    refuse(parseEnforcement(text, file).problems);
    const json = JSON.parse(text.trim() || "{}");
    Object.assign(top.length > 0 ? json.enforcement : json, lists);
    return `${JSON.stringify(json, null, /^[ \t]+/m.exec(text)?.[0] ?? 2)}\n`;
  };
  await edit(project, { file, what: `levels ${describe(change)}` }, set, parseEnforcement);
}

async function setPacks(project: Project, change: NonNullable<SettingsChange["packs"]>): Promise<void> {
  const file = personalPacksFile(project) ?? configFile(project);
  const isOnlyList = packLists(project).every((each) => each === project.rules.own);
  await edit(project, { file, what: `packs ${describe(change)}` }, (text) => {
    const before = parseConfig(text, file).value?.packs ?? packsOn(project);
    const optional = PACKS.filter((name) => name !== "guard");
    const on = optional.filter((name) => change[name] ?? before.includes(name));
    const next = setYamlList(text, ["packs"], on, file);
    // All packs are the default, and a list of them all would override each teammate's own choice.
    return isOnlyList && on.length === optional.length ? next.replace(/^packs: \[[\w, ]*\]\r?\n/m, "") : next;
  });
}

export async function configure(project: Project, { packs, levels, ...groups }: SettingsChange): Promise<void> {
  if (packs?.guard === false) throw new InputError("The guard can't be turned off.");
  const file = configFile(project);
  const numbers = Object.entries(groups).flatMap(([group, values = {}]) =>
    Object.entries<number>(values).map(([key, value]) => ({ path: [group, key], value })),
  );
  const set = (text: string) =>
    numbers.reduce((current, { path, value }) => setYamlValue(current, path, value, file), text);
  const what = Object.entries(groups).map(([group, values]) => `${group} ${describe(values)}`);
  if (what.length > 0) await edit(project, { file, what: what.join("; ") }, set);
  if (packs) await setPacks(project, packs);
  if (levels) await setLevels(project, levels);
}

export async function toggle(project: Project, wanted: string, enabled: boolean) {
  const rule = project.rules.find(wanted);
  const { id, pack, format } = rule;
  if (!isSwitchable(rule)) throw new InputError(`${id} isn't this project's to switch on or off.`);
  if (enabled && pack && !packsOn(project).includes(pack))
    throw new InputError(`${id} is off because its pack is. Turn the pack "${pack}" on first.`);
  if (enabled && project.rules.personal.config.disable?.includes(id) && pack)
    throw new InputError(`${id} is turned off in your own config: ${project.rules.personal.configFile}`);
  const entry = { what: enabled ? "switched on" : "switched off", rule: id };
  const file = configFile(project);
  const disabledIn = (text: string) => parseConfig(text, file).value?.disable ?? [];
  if (format === "monitor")
    await edit(
      project,
      { ...entry, file: rule.file },
      (text) => mergeRules(text, [{ id, enabled }], rule.file),
      () => ({ problems: [] }),
    );
  const isListed = disabledIn(readIfThere(file)).includes(id);
  if (enabled ? isListed : !isListed && format !== "monitor")
    await edit(project, { ...entry, file }, (text) => {
      refuse(parseConfig(text, shortPath(project, file)).problems);
      const others = disabledIn(text).filter((each) => each !== id);
      return setYamlList(text, ["disable"], enabled ? others : [...others, id], file, { reasons: true });
    });
  return id;
}
