import type { HookifyRule } from "./hookify-rule.ts";
import { frontMatterOf } from "./instructions.ts";

const FIELDS: Record<string, string> = { bash: "command", file: "new_text", prompt: "user_prompt" };

/** A hookify rule file. Hookify reads its front matter line by line, without YAML's escapes, and so does this. */
export function parseHookify(text: string): HookifyRule | undefined {
  const { front, body } = frontMatterOf(text);
  if (!front) return undefined;
  const top: Record<string, string> = {};
  const items: Record<string, string>[] = [];
  for (const [, indent, dash, key = "", value = ""] of front.matchAll(/^([ \t]*)(- +)?(\w+)[ \t]*:(.*)$/gm)) {
    if (dash) items.push({});
    // An indented line outside a list belongs to a longer value.
    const owner = indent || dash ? (items.at(-1) ?? {}) : top;
    owner[key.toLowerCase()] = value.trim().replace(/^(["'])(.*)\1$/, "$2");
  }
  const { name = "", enabled = "true", event = "all", action = "warn", pattern } = top;
  const simple = pattern ? [{ field: FIELDS[event.toLowerCase()] ?? "content", pattern }] : [];
  return {
    name,
    enabled: enabled.toLowerCase() !== "false",
    event: event.toLowerCase(),
    blocks: action.toLowerCase() === "block",
    conditions: (items.length > 0 ? items : simple).map((item) => ({
      field: "",
      operator: "regex_match",
      pattern: "",
      ...item,
    })),
    message: body.trim(),
  };
}
