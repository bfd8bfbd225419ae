import { join } from "node:path";
import { pluginCommand, pluginShell } from "../plugin-client.ts";
import plugins from "../plugins.generated.json" with { type: "json" };
import { folderFrom, type InstallTarget, isForAgent, NO_ASK, plainSkill, type Setup, switchedOffBy } from "../setup.ts";
import { opencode } from "./index.ts";

const userFolder = (place: InstallTarget) => join(folderFrom(place, opencode, "XDG_CONFIG_HOME"), "opencode");
const folderAt = (place: InstallTarget) => (place.scope === "user" ? userFolder(place) : join(place.root, ".opencode"));

export const setup: Setup = {
  host: opencode,
  programs: ["opencode"],
  signs: [".opencode", "opencode.json", "opencode.jsonc"],
  userFolder,
  hook(place) {
    const file = join(folderAt(place), "plugins/constraint-engine.js");
    const route = `opencode:${place.scope}`;
    return {
      file,
      files: { [file]: plugins.opencode.replace("opencode:project", route) },
      command: pluginCommand(route),
    };
  },
  shell: pluginShell,
  // The plugin sees a command only once it is expanded, so that starts with what the person typed.
  skill(skill, place) {
    const { name, description, body } = skill;
    if (isForAgent(skill)) return plainSkill(skill, join(folderAt(place), "skills"));
    return [
      join(folderAt(place), "commands", `${name}.md`),
      `---\ndescription: ${JSON.stringify(description)}\n---\n${name} $ARGUMENTS\n\n${body}`,
    ];
  },
  trustStep: () => undefined,
  obstacles: (place) =>
    switchedOffBy(place, "OPENCODE_PURE", ...(place.scope === "project" ? ["OPENCODE_DISABLE_PROJECT_CONFIG"] : [])),
  limits: [
    NO_ASK,
    {
      message: "`opencode run` exits at the end of the turn, so a `finish` rule can't send the agent back to work.",
      fix: "Put the same requirement on `git commit`.",
    },
    { message: "`--pure` runs the agent without plugins.", fix: "Leave that option out." },
  ],
  probe: (command, cwd, sessionID) => ({
    hook_event_name: "tool.execute.before",
    cwd,
    input: { tool: "bash", sessionID },
    output: { args: { command } },
  }),
};
