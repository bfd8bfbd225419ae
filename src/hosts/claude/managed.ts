import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import type { InstallTarget } from "../setup.ts";

const FOLDERS: Record<string, string> = {
  darwin: "/Library/Application Support/ClaudeCode",
  win32: "C:\\Program Files\\ClaudeCode",
};

/** The settings that an administrator put on this machine. Each takes precedence over the next. */
export function managedFiles({ variables }: InstallTarget): string[] {
  const folder = variables.CLAUDE_CODE_MANAGED_SETTINGS_PATH || (FOLDERS[process.platform] ?? "/etc/claude-code");
  const dropIns = join(folder, "managed-settings.d");
  const names = existsSync(dropIns) ? readdirSync(dropIns).filter((name) => /^[^.].*\.json$/.test(name)) : [];
  return [join(folder, "managed-settings.json"), ...names.sort().map((name) => join(dropIns, name))].reverse();
}
