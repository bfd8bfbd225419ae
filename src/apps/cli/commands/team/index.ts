import type { Register } from "../../command.ts";
import { serve, token } from "./hub.ts";
import { exportTo, join, leave, status, sync } from "./member.ts";
import { rules } from "./rules.ts";

const group: Register = (parent, session) => {
  const team = parent
    .command("team")
    .description("share violations, overrides and observations with a hub; run one")
    .addHelpText(
      "after",
      "\nEach takes --json and --yes.\n\nExamples:\n  constraints team join https://hub.example.com\n  constraints team serve --database postgres://hub@localhost/hub",
    );
  for (const register of [join, status, sync, leave, exportTo, rules, serve, token]) register(team, session);
};

export const team: Register[] = [group];
