export const PACKS = ["git", "files", "secrets", "databases", "cloud"] as const;

export interface Config {
  directory?: string;
  packs?: string[];
  disable?: string[];
}

export const DEFAULT_DIRECTORY = "output/constraints";

/** The first that exists is the project's config. */
export const CONFIG_FILES = [".openclaw/constraint-engine.yaml", ".claude/constraint-engine.yaml"] as const;
