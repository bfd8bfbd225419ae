/** The variables by which a person moves a host's files, each with the path in the home folder that it stands for. */
export const MOVED_BY = {
  CLAUDE_CONFIG_DIR: ".claude",
  CODEX_HOME: ".codex",
  GEMINI_CLI_HOME: "",
  GEMINI_CLI_TRUSTED_FOLDERS_PATH: ".gemini/trustedFolders.json",
  COPILOT_HOME: ".copilot",
  XDG_CONFIG_HOME: ".config",
  OPENCLAW_HOME: "",
  OPENCLAW_STATE_DIR: ".openclaw",
  OPENCLAW_CONFIG_PATH: ".openclaw/openclaw.json",
};

export type Mover = keyof typeof MOVED_BY;

export const MOVERS = Object.keys(MOVED_BY) as Mover[];
