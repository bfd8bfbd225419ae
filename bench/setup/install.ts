import { readFileSync } from "node:fs";
import { join } from "node:path";
import { formatRule, type Rule } from "../rules/rule.ts";
import { commitAll, createCheckout } from "./checkout.ts";
import { constraints, put, run, type Sandbox } from "./sandbox.ts";

interface Settings {
  hooks?: { PreToolUse?: { hooks: { command: string }[] }[] };
}

/** Sets the project up as a person would, and returns the PreToolUse command that `init` installed. */
export function install(sandbox: Sandbox, rules: Rule[]): string {
  createCheckout(sandbox);
  run(sandbox, constraints("init", "--host", "claude"));
  for (const [index, rule] of rules.entries()) {
    const name = `CON-20260210-${String(index).padStart(3, "0")}.md`;
    put(join(sandbox.project, "output/constraints/active", name), formatRule(rule));
  }
  commitAll(sandbox);
  // A rule that failed to load would cost nothing to check.
  run(sandbox, constraints("test"));
  const settings: Settings = JSON.parse(readFileSync(join(sandbox.project, ".claude/settings.json"), "utf8"));
  const command = settings.hooks?.PreToolUse?.[0]?.hooks[0]?.command;
  if (!command) throw new Error("init wrote no PreToolUse command to .claude/settings.json.");
  return command;
}
