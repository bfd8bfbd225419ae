import { InputError } from "../core/errors.ts";
import { suggestion } from "../core/nearest.ts";
import { claude } from "./claude/index.ts";
import { codex } from "./codex/index.ts";
import { copilot } from "./copilot/index.ts";
import { cursor } from "./cursor/index.ts";
import { gemini } from "./gemini/index.ts";
import type { Host } from "./host.ts";
import { openclaw } from "./openclaw/index.ts";
import { opencode } from "./opencode/index.ts";
import type { Fields } from "./payload.ts";

export const HOSTS: Host[] = [claude, codex, gemini, copilot, opencode, openclaw, cursor];

export const GUARDED = HOSTS.flatMap(({ guarded }) => guarded);

export function hostNamed(name: string): Host {
  const host = HOSTS.find((each) => each.name === name);
  if (!host)
    throw new InputError(
      `Unknown host "${name}". ${suggestion(
        name,
        HOSTS.map((each) => each.name),
      )}`,
    );
  return host;
}

/** Copilot and Cursor run Claude Code's hooks too, with payloads of their own. They take either form of reply. */
export function senderOf(addressee: Host, payload: Fields): Host {
  if (addressee !== claude) return addressee;
  const fromCursor = payload.cursor_version !== undefined || payload.conversation_id !== undefined;
  const fromCopilot =
    payload.timestamp !== undefined && payload.tool_use_id === undefined && payload.permission_mode === undefined;
  const guest = fromCursor ? cursor : fromCopilot ? copilot : undefined;
  if (!guest) return claude;
  return { ...guest, reply: (...answer) => ({ ...claude.reply(...answer), ...guest.reply(...answer) }) };
}
