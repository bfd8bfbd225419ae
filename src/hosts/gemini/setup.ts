import { dirname, join } from "node:path";
import { isWithin } from "../../core/paths.ts";
import type { Moment } from "../host.ts";
import { fieldsOf } from "../payload.ts";
import {
  commandFor,
  entriesFor,
  folderFrom,
  type InstallTarget,
  isForAgent,
  NO_ASK,
  type Obstacle,
  plainSkill,
  type Read,
  type Setup,
} from "../setup.ts";
import { onWindows } from "../shells.ts";
import { EVENTS, gemini } from "./index.ts";
import { modelClient } from "./model.ts";
import { transcripts } from "./sessions.ts";

const NAME = "constraint-engine";
const TRUST = "Start `gemini` here and trust the folder. Headless, set GEMINI_CLI_TRUST_WORKSPACE=true.";

const SYSTEM_FOLDERS: Record<string, string> = {
  darwin: "/Library/Application Support/GeminiCli",
  win32: "C:\\ProgramData\\gemini-cli",
};

const userFolder = (place: InstallTarget) => join(folderFrom(place, gemini, "GEMINI_CLI_HOME"), ".gemini");
const folderAt = (place: InstallTarget) => (place.scope === "user" ? userFolder(place) : join(place.root, ".gemini"));

/** The rule with the longest path decides. */
function isTrusted(place: InstallTarget, read: Read): boolean {
  const { security } = read(join(userFolder(place), "settings.json"));
  const { GEMINI_RESTRICTED_MODE, GEMINI_CLI_TRUST_WORKSPACE, GEMINI_CLI_TRUSTED_FOLDERS_PATH } = place.variables;
  if (GEMINI_RESTRICTED_MODE === "true" || GEMINI_CLI_TRUST_WORKSPACE === "false") return false;
  if (GEMINI_CLI_TRUST_WORKSPACE === "true") return true;
  if (fieldsOf(fieldsOf(security).folderTrust).enabled === false) return true;
  const [rule] = Object.entries(read(GEMINI_CLI_TRUSTED_FOLDERS_PATH || join(userFolder(place), "trustedFolders.json")))
    .filter(([path, level]) => isWithin(level === "TRUST_PARENT" ? dirname(path) : path, place.root))
    .sort(([a], [b]) => b.length - a.length);
  return rule !== undefined && rule[1] !== "DO_NOT_TRUST";
}

function obstacles(place: InstallTarget, read: Read): Obstacle[] {
  const system = join(SYSTEM_FOLDERS[process.platform] ?? "/etc/gemini-cli", "settings.json");
  const files = [
    place.variables.GEMINI_CLI_SYSTEM_SETTINGS_PATH || system,
    ...[join(place.root, ".gemini"), userFolder(place)].map((folder) => join(folder, "settings.json")),
  ];
  const configIn = (file: string) => fieldsOf(read(file).hooksConfig);
  // The first file that sets `enabled` decides it, while the lists of disabled hooks add up.
  const deciding = files.find((file) => "enabled" in configIn(file));
  const off = files.filter((file) => {
    const { enabled, disabled } = configIn(file);
    return (file === deciding && enabled === false) || [disabled].flat().includes(NAME);
  });
  const found = off.map(
    (file): Obstacle => ({
      kind: "off",
      message: `${file} turns the hook off.`,
      fix: 'Undo that in its "hooksConfig".',
    }),
  );
  if (!isTrusted(place, read))
    found.push({ kind: "trust", message: "This folder isn't trusted, so no hook is called in it.", fix: TRUST });
  return found;
}

export const setup: Setup = {
  host: gemini,
  transcripts,
  modelClient,
  programs: ["gemini"],
  signs: [".gemini", "GEMINI.md"],
  userFolder,
  // It runs a command once, however many of its settings files hold it. Its time limit is in milliseconds.
  hook(place) {
    const command = (moment: Moment) => commandFor(gemini, "gemini", moment);
    const entries = entriesFor(EVENTS, (moment) => ({
      ...(moment === "compaction" && { matcher: "manual" }),
      hooks: [{ name: NAME, type: "command", command: command(moment), timeout: 30_000 }],
    }));
    return {
      file: join(folderAt(place), "settings.json"),
      ...entries,
      command: command("before"),
      tolerates: ["comments"],
    };
  },
  shell: () => (onWindows() ? "powershell" : "bash"),
  // The hook sees a command only once it is expanded, so that starts with what the person typed.
  skill(skill, place) {
    const { name, description, body } = skill;
    if (isForAgent(skill)) return plainSkill(skill, join(folderAt(place), "skills"));
    const prompt = `${name} {{args}}\n\n${body.replaceAll("$ARGUMENTS", "{{args}}")}`;
    const text = `description = ${JSON.stringify(description)}\nprompt = '''\n${prompt}'''\n`;
    return [join(folderAt(place), "commands", `${name}.toml`), text];
  },
  trustStep: () => TRUST,
  obstacles,
  limits: [
    NO_ASK,
    { message: "A sub-agent's calls don't name it, so `agent` never holds.", fix: "Write such rules for all agents." },
    { message: "`--skip-trust` runs the agent without the project's hooks.", fix: "Trust the folder instead." },
  ],
  probe: (command, cwd, session_id) => ({
    hook_event_name: "BeforeTool",
    session_id,
    cwd,
    tool_name: "run_shell_command",
    tool_input: { command },
  }),
};
