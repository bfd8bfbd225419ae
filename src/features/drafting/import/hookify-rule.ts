/** A rule of the hookify plugin for Claude Code. All of its conditions must hold. */
export interface HookifyRule {
  name: string;
  enabled: boolean;
  event: string;
  blocks: boolean;
  conditions: { field: string; operator: string; pattern: string }[];
  message: string;
}
