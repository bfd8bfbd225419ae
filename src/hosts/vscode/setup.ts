import { join } from "node:path";
import { setup as copilot } from "../copilot/setup.ts";
import type { InstallTarget, Obstacle, Read, Setup } from "../setup.ts";
import { onWindows } from "../shells.ts";
import { vscode } from "./index.ts";

const TRUST = "Trust this workspace in VS Code.";

function settingsFolder({ home, variables }: InstallTarget): string {
  const top = { darwin: "Library/Application Support", win32: "AppData/Roaming" }[process.platform as string];
  return join(top ? join(home, top) : variables.XDG_CONFIG_HOME || join(home, ".config"), "Code/User");
}

function obstacles(place: InstallTarget, read: Read): Obstacle[] {
  const files = [join(place.root, ".vscode/settings.json"), join(settingsFolder(place), "settings.json")];
  const deciding = files.find((file) => read(file)["chat.useHooks"] !== undefined);
  if (deciding && read(deciding)["chat.useHooks"] === false)
    return [{ kind: "off", message: `${deciding} turns hooks off.`, fix: 'Remove "chat.useHooks".' }];
  return [{ kind: "doubt", message: "Whether the workspace is trusted can't be read.", fix: TRUST }];
}

export const setup: Setup = {
  host: vscode,
  hook: copilot.hook,
  shell: () => (onWindows() ? "powershell" : "sh"),
  skill: copilot.skill,
  // The editor alone is no sign that its chat agent is used.
  programs: [],
  signs: [".github/chatmodes", ".github/prompts", ".vscode/mcp.json"],
  userFolder: (place) => join(settingsFolder(place), "globalStorage/github.copilot-chat"),
  trustStep: () => TRUST,
  obstacles,
  limits: [
    {
      message: "It doesn't say that a command succeeded, so a plain run is no evidence for `ran`.",
      fix: "The agent is told to use `constraints run -- COMMAND`.",
    },
    {
      message: "It doesn't say where its terminal is, so each command is read as starting in the workspace's folder.",
      fix: "Back file rules with a `finish` rule or a check in CI.",
    },
    {
      message:
        "The commands inside its `runTests`, notebook cells and tasks from outside `.vscode/tasks.json` aren't seen.",
      fix: "Stop those tools with a `call` rule, if you need to.",
    },
  ],
  probe: (command, cwd, session_id) => ({
    timestamp: new Date().toISOString(),
    hook_event_name: "PreToolUse",
    session_id,
    cwd,
    tool_name: "run_in_terminal",
    tool_input: { command },
    tool_use_id: "probe",
  }),
};
