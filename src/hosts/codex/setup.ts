import { join } from "node:path";
import { EVENTS } from "../claude/protocol.ts";
import { setup as claudeSetup } from "../claude/setup.ts";
import type { Moment } from "../host.ts";
import { fieldsOf } from "../payload.ts";
import {
  commandFor,
  entriesFor,
  folderFrom,
  type InstallTarget,
  NO_ASK,
  type Obstacle,
  plainSkill,
  type Read,
  routeOf,
  type Setup,
} from "../setup.ts";
import { loginShell } from "../shells.ts";
import { codex } from "./index.ts";
import { modelClient } from "./model.ts";
import { transcripts } from "./sessions.ts";
import { handlersIn, trustsProject } from "./trust.ts";

const TRUST_PROJECT = "Start `codex` here and trust the folder.";
const APPROVE = "Start `codex` and approve the hooks when it asks, or with /hooks.";
/** What an administrator sets here, no user can change. */
const REQUIREMENTS = "/etc/codex/requirements.toml";
const { PostToolUseFailure: _failure, PreSkillShellCommand: _skill, ...CODEX_EVENTS } = EVENTS;

const userFolder = (place: InstallTarget) => folderFrom(place, codex, "CODEX_HOME");
const fileAt = (place: InstallTarget) =>
  join(place.scope === "user" ? userFolder(place) : `${place.root}/.codex`, "hooks.json");

function obstacles(place: InstallTarget, read: Read): Obstacle[] {
  const configs = [join(place.root, ".codex/config.toml"), join(userFolder(place), "config.toml")] as const;
  const config = read(configs[1]);
  const found: Obstacle[] = [];
  const switchIn = (file: string) => fieldsOf(read(file).features).hooks ?? fieldsOf(read(file).features).codex_hooks;
  const deciding = [REQUIREMENTS, ...configs].find((file) => switchIn(file) !== undefined);
  if (deciding && switchIn(deciding) === false)
    found.push({ kind: "off", message: `${deciding} turns hooks off.`, fix: "Remove `hooks = false` from it." });
  if (read(REQUIREMENTS).allow_managed_hooks_only === true)
    found.push({
      kind: "off",
      message: `${REQUIREMENTS} allows only managed hooks.`,
      fix: "Ask your administrator to allow ours.",
    });
  if (place.scope === "project" && !trustsProject(config, [place.root, place.mainRoot ?? place.root]))
    found.push({
      kind: "trust",
      message: "This folder isn't trusted, so its hooks aren't loaded.",
      fix: TRUST_PROJECT,
    });
  const approvals = fieldsOf(fieldsOf(config.hooks).state);
  // A worktree shares the approvals of the checkout that it was made from.
  const file = fileAt({ ...place, root: place.mainRoot ?? place.root });
  const handlers = handlersIn(file, read(fileAt(place)));
  const states = handlers.map(({ key, hash }) => ({ hash, state: fieldsOf(approvals[key]) }));
  if (states.some(({ state }) => state.enabled === false))
    found.push({ kind: "off", message: "A hook is switched off in Codex.", fix: "Switch it on with /hooks." });
  const unapproved = states.filter(({ hash, state }) => state.trusted_hash !== hash).length;
  const message = `${unapproved} of the ${states.length} hooks aren't approved, and \`codex exec\` skips those without a word.`;
  if (unapproved > 0) found.push({ kind: "trust", message, fix: APPROVE });
  return found;
}

export const setup: Setup = {
  host: codex,
  transcripts,
  modelClient,
  programs: ["codex"],
  signs: [".codex"],
  userFolder,
  hook(place) {
    const command = (moment: Moment) => commandFor(codex, routeOf(codex, place), moment, { cmd: true });
    const entry = (moment: Moment) => ({ hooks: [{ type: "command", command: command(moment), timeout: 30 }] });
    return {
      file: fileAt(place),
      ...entriesFor(CODEX_EVENTS, entry),
      command: command("before"),
    };
  },
  shell: loginShell,
  skill: (skill, { scope, root, home }) => plainSkill(skill, join(scope === "user" ? home : root, ".agents/skills")),
  trustStep: ({ scope }) =>
    scope === "user"
      ? APPROVE
      : "Start `codex` here, trust the folder, and approve the hooks when it asks (or /hooks).",
  obstacles,
  limits: [
    NO_ASK,
    {
      message: "Text typed into a running program, such as `psql` or `ssh`, and hosted web search, call no hook.",
      fix: "Keep Codex's own sandbox on.",
    },
    {
      message: "With `--ephemeral` there is no transcript, and so no exit status to prove a required command.",
      fix: "Run it as `constraints run -- COMMAND`.",
    },
  ],
  probe: claudeSetup.probe,
};
