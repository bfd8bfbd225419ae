import { join } from "node:path";
import { isWithin } from "../../core/paths.ts";
import { type CommandOptions, MISSING, powershellCommand, shellCommand } from "../hook-command.ts";
import type { Moment } from "../host.ts";
import {
  commandOptions,
  entriesFor,
  folderFrom,
  type InstallTarget,
  type Obstacle,
  plainSkill,
  type Read,
  routeOf,
  type Setup,
} from "../setup.ts";
import { onWindows } from "../shells.ts";
import { copilot } from "./index.ts";

const EVENTS: Record<string, Moment> = {
  preToolUse: "before",
  postToolUse: "after",
  postToolUseFailure: "after",
  userPromptSubmitted: "prompt",
  sessionStart: "start",
  userPromptTransformed: "recall",
  subagentStart: "task",
  preCompact: "compaction",
  agentStop: "finish",
};
const TRUST = "Start `copilot` here and trust the folder for future sessions. Headless, set COPILOT_ALLOW_ALL=true.";

const shell = () => (onWindows() ? "powershell" : "bash");
const userFolder = (place: InstallTarget) => folderFrom(place, copilot, "COPILOT_HOME");
const folderAt = (place: InstallTarget) => (place.scope === "user" ? userFolder(place) : join(place.root, ".github"));
const fileAt = (place: InstallTarget) => join(folderAt(place), "hooks/constraint-engine.json");

function obstacles(place: InstallTarget, read: Read): Obstacle[] {
  const own = ["settings.json", "config.json"].map((name) => join(userFolder(place), name));
  const projects = ["settings.json", "settings.local.json"].map((name) => join(place.root, ".github/copilot", name));
  const found = [fileAt(place), ...own, ...projects]
    .filter((file) => read(file).disableAllHooks === true)
    .map((file): Obstacle => ({ kind: "off", message: `${file} turns hooks off.`, fix: 'Remove "disableAllHooks".' }));
  const config = read(join(userFolder(place), "config.json"));
  const folders = [config.trustedFolders ?? config.trusted_folders ?? []].flat();
  const isTrusted =
    place.variables.COPILOT_ALLOW_ALL === "true" || folders.some((folder) => isWithin(String(folder), place.root));
  const message = "This folder isn't trusted, and `copilot -p` skips its hooks without a word.";
  if (place.scope === "project" && !isTrusted) found.push({ kind: "trust", message, fix: TRUST });
  return found;
}

/** VS Code runs the same entry, and shows only `systemMessage`. */
function optionsAt(moment: Moment): CommandOptions {
  const options = commandOptions(copilot, moment, true);
  if (moment !== "start") return options;
  return { ...options, missing: JSON.stringify({ ...JSON.parse(options.missing ?? "{}"), systemMessage: MISSING }) };
}

export const setup: Setup = {
  host: copilot,
  // It has no field for a message to the person. `systemMessage` is for VS Code, which runs the same hook.
  failureReplies: [
    String.raw`copilot*) echo "{\"additionalContext\":\"Tell the person: $message\",\"systemMessage\":\"$message\"}" ;;`,
  ],
  programs: ["copilot"],
  signs: [".github/hooks", ".github/copilot", ".github/copilot-instructions.md"],
  userFolder,
  hook(place) {
    const route = routeOf(copilot, place);
    const entry = (moment: Moment) => ({
      type: "command",
      bash: shellCommand(route, optionsAt(moment)),
      powershell: powershellCommand(route, optionsAt(moment)),
      timeoutSec: 30,
    });
    return {
      file: fileAt(place),
      base: { version: 1 },
      ...entriesFor(EVENTS, entry),
      command: entry("before")[shell()],
    };
  },
  shell,
  skill: (skill, place) => plainSkill(skill, join(folderAt(place), "skills")),
  trustStep: ({ scope }) => (scope === "project" ? TRUST : undefined),
  obstacles,
  limits: [
    {
      message: "It has no message for you, so the agent is asked to pass ours on.",
      fix: "`constraints status` shows broken rules too.",
    },
  ],
  probe: (command, cwd, sessionId) => ({ sessionId, cwd, toolName: "bash", toolArgs: { command } }),
};
