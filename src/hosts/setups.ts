import { claudeSetup } from "./claude/setup.ts";
import { codexSetup } from "./codex/setup.ts";
import { copilotSetup } from "./copilot/setup.ts";
import { cursorSetup } from "./cursor/setup.ts";
import { geminiSetup } from "./gemini/setup.ts";
import { hostNamed } from "./index.ts";
import { openclawSetup } from "./openclaw/setup.ts";
import { opencodeSetup } from "./opencode/setup.ts";
import type { Setup } from "./setup.ts";

export const SETUPS: Setup[] = [
  claudeSetup,
  codexSetup,
  geminiSetup,
  copilotSetup,
  opencodeSetup,
  openclawSetup,
  cursorSetup,
];

export function setupsNamed(names: string[]): Setup[] {
  const hosts = names.map(hostNamed);
  return SETUPS.filter(({ host }) => hosts.includes(host));
}
