import { basename, join } from "node:path";
import { expandHome } from "../../core/paths.ts";
import { MARK } from "../mark.ts";
import { fieldsOf } from "../payload.ts";
import { pluginCommand, pluginShell } from "../plugin-client.ts";
import plugins from "../plugins.generated.json" with { type: "json" };
import { type InstallTarget, type Obstacle, plainSkill, type Read, type Setup } from "../setup.ts";
import { openclaw } from "./index.ts";
import { ID, MANIFEST } from "./manifest.ts";

const ENABLE = `openclaw plugins enable ${ID}`;
const GRANT = `openclaw config set plugins.entries.${ID}.hooks.allowConversationAccess true`;

/** Each of its path variables may start with `~`. */
function pathFrom({ variables }: InstallTarget, name: string, home: string): string | undefined {
  const value = variables[name]?.trim();
  return value ? expandHome(value, home) : undefined;
}

const homeOf = (place: InstallTarget) => pathFrom(place, "OPENCLAW_HOME", place.home) ?? place.home;

function userFolder(place: InstallTarget): string {
  const profile = place.variables.OPENCLAW_PROFILE?.trim() || "default";
  const name = profile.toLowerCase() === "default" ? ".openclaw" : `.openclaw-${profile}`;
  return pathFrom(place, "OPENCLAW_STATE_DIR", homeOf(place)) ?? join(homeOf(place), name);
}

const folderAt = (place: InstallTarget) =>
  join(place.scope === "user" ? userFolder(place) : join(place.root, ".openclaw"), "extensions", ID);
const configFile = (place: InstallTarget) =>
  pathFrom(place, "OPENCLAW_CONFIG_PATH", homeOf(place)) ?? join(userFolder(place), "openclaw.json");
const json = (value: object) => `${JSON.stringify(value, null, 2)}\n`;

function obstacles(place: InstallTarget, read: Read): Obstacle[] {
  const file = configFile(place);
  const { enabled, allow = [], deny, entries } = fieldsOf(read(file).plugins);
  const entry = fieldsOf(fieldsOf(entries)[ID]);
  const allowed = [allow].flat();
  const found: Obstacle[] = [];
  if (enabled === false || [deny].flat().includes(ID) || (allowed.length > 0 && !allowed.includes(ID)))
    found.push({ kind: "off", message: `${file} keeps the plugin out.`, fix: `Allow "${ID}" under its "plugins".` });
  if (entry.enabled !== true)
    found.push({ kind: "trust", message: "The plugin isn't enabled.", fix: `Run: ${ENABLE}` });
  if (fieldsOf(entry.hooks).allowConversationAccess !== true)
    found.push({ kind: "trust", message: "The plugin may not see prompts or finishes.", fix: `Run: ${GRANT}` });
  return found;
}

export const setup: Setup = {
  host: openclaw,
  packageFiles: () => ({ "openclaw.plugin.json": json(MANIFEST), "dist/openclaw-plugin.js": plugins.openclaw }),
  programs: ["openclaw"],
  // The folder alone is no sign of the agent, since it may hold only our config.
  signs: [".openclaw/extensions"],
  userFolder,
  hook(place) {
    const folder = folderAt(place);
    const description = `${MANIFEST.description} ${MARK}.`;
    const files = {
      [join(folder, "index.mjs")]: plugins.openclaw,
      [join(folder, "openclaw.plugin.json")]: json({ ...MANIFEST, description }),
      [join(folder, "index.js")]: undefined,
      [join(folder, "package.json")]: undefined,
    };
    return { file: join(folder, "index.mjs"), files, command: pluginCommand("openclaw") };
  },
  shell: pluginShell,
  otherSettings(place, read) {
    const { paths } = fieldsOf(fieldsOf(read(configFile(place)).plugins).load);
    const isLinked = [paths].flat().some((path) => basename(String(path)) === ID);
    return isLinked && place.scope === "user" ? configFile(place) : undefined;
  },
  skill: (skill, place) => plainSkill(skill, join(folderAt(place), "skills")),
  trustStep: () => `Run \`${ENABLE}\` and \`${GRANT}\`, then restart the gateway.`,
  obstacles,
  limits: [
    {
      message: "It doesn't send the agent back to a turn that had side effects, so a `finish` rule seldom holds it.",
      fix: "Put the same requirement on `git commit`.",
    },
    {
      message: "When nobody can approve an `ask`, the agent learns which rule asked only with its next result.",
      fix: "Use `deny` for unattended agents.",
    },
    {
      message: "A project's plugin is loaded only when the project is the agent's workspace.",
      fix: "`constraints init --user` covers every workspace.",
    },
    {
      message: "In a chat channel, only the agent's owner can type `ce override` or `ce allow`.",
      fix: "List yourself in OpenClaw's `commands.ownerAllowFrom`.",
    },
  ],
  probe: (command, cwd, sessionId) => ({
    hook_event_name: "before_tool_call",
    cwd,
    event: { toolName: "exec", params: { command } },
    context: { sessionId },
  }),
};
