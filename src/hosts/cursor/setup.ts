import { join } from "node:path";
import type { Moment } from "../host.ts";
import { commandFor, entriesFor, type InstallTarget, NO_ASK, plainSkill, routeOf, type Setup } from "../setup.ts";
import { loginShell } from "../shells.ts";
import { cursor, EVENTS } from "./index.ts";

const TRUST = "Trust this workspace in Cursor.";

const folderAt = ({ scope, root, home }: InstallTarget) => join(scope === "user" ? home : root, ".cursor");

export const setup: Setup = {
  host: cursor,
  // It has no field for a message to the person, and takes context at two events only.
  failureReplies: [
    String.raw`cursor*'"postToolUse"'* | cursor*'"sessionStart"'*) echo "{\"additional_context\":\"Tell the person: $message\"}" ;;`,
    "cursor*) echo '{}' ;;",
  ],
  programs: ["cursor", "cursor-agent"],
  signs: [".cursor", ".cursorrules"],
  userFolder: (place) => folderAt({ ...place, scope: "user" }),
  hook(place) {
    const command = (moment: Moment) => commandFor(cursor, routeOf(cursor, place), moment, { piped: true });
    return {
      file: join(folderAt(place), "hooks.json"),
      base: { version: 1 },
      tolerates: ["comments"],
      ...entriesFor(EVENTS, (moment) => ({ command: command(moment), timeout: 30 })),
      command: command("before"),
    };
  },
  shell: loginShell,
  skill: (skill, place) => plainSkill(skill, join(folderAt(place), "skills")),
  trustStep: ({ scope }) => (scope === "project" ? TRUST : undefined),
  obstacles: ({ scope }) =>
    scope === "project"
      ? [{ kind: "doubt", message: "Whether the workspace is trusted can't be read.", fix: TRUST }]
      : [],
  limits: [
    NO_ASK,
    {
      message: "The input of its editing tools isn't documented, so `text` rules may not see every edit.",
      fix: "Back them with a `finish` rule or a check in CI.",
    },
    { message: "Tab completions call no hook.", fix: "Back file rules with a check in CI." },
  ],
  probe: (command, cwd, conversation_id) => ({
    hook_event_name: "preToolUse",
    conversation_id,
    workspace_roots: [cwd],
    tool_name: "Shell",
    tool_input: { command },
  }),
};
