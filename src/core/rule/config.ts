import type { Condition } from "./constraint.ts";

export const PACKS = ["git", "files", "secrets", "databases", "cloud", "integrity", "guard"] as const;

export const DEFAULTS = {
  thresholds: { R: 3, C: 2, false_positive_max: 0.2 },
  circuit_breaker: { critical_threshold: 3, important_threshold: 5, minor_threshold: 10, window_days: 30 },
  lifecycle: { review_reminder_days: 80 },
};

export type Settings = typeof DEFAULTS;

export const UNDO_DEFAULTS = { days: 7, max_file_mb: 10, max_total_mb: 1000 };

export type UndoSettings = typeof UNDO_DEFAULTS;

export interface ModelConfig {
  /** `agent`, `none`, an API such as `anthropic`, or a host's command line. */
  provider?: string;
  name?: string;
  base_url?: string;
  api_key_env?: string;
  timeout_seconds?: number;
}

export type Config = { [Group in keyof Settings]?: Partial<Settings[Group]> } & {
  directory?: string;
  packs?: string[];
  disable?: string[];
  /** A built-in rule's id → what is added to its `unless`. */
  except?: Record<string, Condition[]>;
  learning?: { live?: boolean };
  undo?: boolean | Partial<UndoSettings>;
  /** Only the person's own is used. */
  model?: ModelConfig;
};

/** Later configs win, key by key. */
export function settingsOf(...configs: Config[]): Settings {
  const group = <Name extends keyof Settings>(name: Name): Settings[Name] =>
    Object.assign({}, DEFAULTS[name], ...configs.map((config) => config[name]));
  return { thresholds: group("thresholds"), circuit_breaker: group("circuit_breaker"), lifecycle: group("lifecycle") };
}

export function undoSettingsOf(...configs: Config[]): UndoSettings {
  return Object.assign({}, UNDO_DEFAULTS, ...configs.map(({ undo }) => undo));
}

/** A project can't make a person keep copies that they have turned off. */
export function keepsCopies(...configs: Config[]): boolean {
  return configs.every(({ undo }) => undo !== false);
}

export const DEFAULT_DIRECTORY = "output/constraints";
export const LOG_FOLDER = "output/hooks";

/** The first that exists is the project's config. */
export const CONFIG_FILES = [".openclaw/constraint-engine.yaml", ".claude/constraint-engine.yaml"] as const;

/** Beside the rules' own folders, so that the guard covers it. */
export const WORKERS_FOLDER = "workers";
