import { join } from "node:path";
import { ancestors } from "../../core/paths.ts";
import { CLIENT, type CommandOptions } from "../hook-command.ts";
import type { Moment } from "../host.ts";
import { type Fields, fieldsOf } from "../payload.ts";
import {
  commandFor,
  entriesFor,
  folderFrom,
  type InstallTarget,
  type Obstacle,
  type Read,
  type Setup,
  switchedOffBy,
} from "../setup.ts";
import { onWindows } from "../shells.ts";
import { claude } from "./index.ts";
import { managedFiles } from "./managed.ts";
import { modelClient } from "./model.ts";
import { EVENTS } from "./protocol.ts";
import { transcripts } from "./sessions.ts";

const TRUST = "Accept the folder-trust dialog when Claude Code next starts here.";

const userFolder = (place: InstallTarget) => folderFrom(place, claude, "CLAUDE_CONFIG_DIR");
const folderAt = (place: InstallTarget) => (place.scope === "user" ? userFolder(place) : join(place.root, ".claude"));

function entries(route: string, options: CommandOptions = {}) {
  // Cursor runs these entries too.
  const command = (moment: Moment) => commandFor(claude, route, moment, { piped: true, ...options });
  const entry = (moment: Moment) => ({ hooks: [{ type: "command", command: command(moment), timeout: 30 }] });
  const { events, optionalEvents } = entriesFor(EVENTS, entry);
  return { command: command("before"), events, optionalEvents: [...optionalEvents, "PreSkillShellCommand"] };
}

/** This package is itself a Claude Code plugin. */
function packageFiles(): Record<string, string> {
  const { events } = entries("claude:plugin", { lastResort: "$CLAUDE_PLUGIN_ROOT/dist" });
  const hooks = Object.fromEntries(Object.entries(events).map(([event, entry]) => [event, [entry]]));
  return { "hooks/hooks.json": `${JSON.stringify({ hooks }, null, 2)}\n` };
}

/** Each takes precedence over the next. */
export function settingsLayers(place: InstallTarget): [local: string, project: string, user: string] {
  const folder = join(place.root, ".claude");
  return [join(folder, "settings.local.json"), join(folder, "settings.json"), join(userFolder(place), "settings.json")];
}

/** The settings file that turns all hooks off, if one does. */
export function hooksOffIn(place: InstallTarget, read: Read): string | undefined {
  const deciding = settingsLayers(place).find((file) => "disableAllHooks" in read(file));
  return deciding && read(deciding).disableAllHooks === true ? deciding : undefined;
}

/** Whether these settings turn this package on as a plugin; undefined if they don't name it. */
export function pluginIn({ enabledPlugins }: Fields): boolean | undefined {
  const ours = Object.entries(fieldsOf(enabledPlugins)).filter(([name]) => name.startsWith("constraint-engine@"));
  return ours.length === 0 ? undefined : ours.some(([, on]) => on === true);
}

const hasHook = (settings: Fields) =>
  Boolean(pluginIn(settings)) || JSON.stringify(fieldsOf(settings.hooks).PreToolUse ?? "").includes(CLIENT);

function obstacles(place: InstallTarget, read: Read): Obstacle[] {
  const { root, home, variables } = place;
  const managed = managedFiles(place);
  const forbids = (key: string) => managed.find((file) => read(file)[key] === true);
  const isManaged = managed.some((file) => hasHook(read(file)));
  const policy = forbids("disableAllHooks") ?? (isManaged ? undefined : forbids("allowManagedHooksOnly"));
  if (policy)
    return [
      { kind: "off", message: `${policy} keeps the hook from running.`, fix: "Ask your administrator to allow it." },
    ];
  // No user setting can turn off a managed hook.
  if (isManaged) return [];
  const switches = switchedOffBy(place, "CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE", "CLAUDE_CODE_RESTRICTED");
  if (switches.length > 0) return switches;
  const deciding = hooksOffIn(place, read);
  if (deciding)
    return [{ kind: "off", message: `${deciding} turns all hooks off.`, fix: 'Remove "disableAllHooks" from it.' }];
  const projects = fieldsOf(read(join(variables.CLAUDE_CONFIG_DIR || home, ".claude.json")).projects);
  if ([...ancestors(root)].some((folder) => fieldsOf(projects[folder]).hasTrustDialogAccepted === true)) return [];
  const message =
    "This folder isn't trusted yet. `claude -p` calls the hook anyway; an interactive session asks first.";
  return [{ kind: "doubt", message, fix: TRUST }];
}

export const setup: Setup = {
  host: claude,
  transcripts,
  modelClient,
  packageFiles,
  uncheckedWithout: { PreSkillShellCommand: "A skill's inline commands aren't checked." },
  programs: ["claude"],
  // The folder alone is no sign of the agent, since it may hold only our config.
  signs: ["CLAUDE.md", ...["settings.json", "settings.local.json", "commands", "agents"].map((at) => `.claude/${at}`)],
  userFolder,
  // It runs a command once, however many of its settings files hold it, so both scopes have the same.
  hook: (place) => ({
    file: join(folderAt(place), "settings.json"),
    tolerates: ["byte-order mark"],
    ...entries("claude"),
  }),
  shell: () => (onWindows() ? "git-bash" : "sh"),
  otherSettings(place, read) {
    const [local, project, user] = settingsLayers(place);
    if (place.scope === "user") return [...managedFiles(place), user].find((file) => hasHook(read(file)));
    return pluginIn(read(local)) === false ? undefined : [local, project].find((file) => hasHook(read(file)));
  },
  skill: ({ name, text }, place) => [join(folderAt(place), "skills", name, "SKILL.md"), text],
  trustStep: () => TRUST,
  obstacles,
  limits: [
    {
      message:
        "A session that starts in a sub-folder doesn't load the project's hooks, and `--bare`, `--safe-mode` and `--restricted` load none.",
      fix: "`constraints init --user` covers sub-folders.",
    },
  ],
  probe: (command, cwd, session_id) => ({
    hook_event_name: "PreToolUse",
    session_id,
    cwd,
    tool_name: "Bash",
    tool_input: { command },
  }),
};
