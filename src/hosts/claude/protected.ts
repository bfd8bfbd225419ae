import { type Fields, fieldsOf, optional } from "../payload.ts";

const NAMES = String.raw`\.(claude(?!/worktrees/)|git|vscode|idea|husky|devcontainer|cargo|yarn|mvn|config|local)
  \.(gitconfig|gitmodules|\w*profile|\w+rc|bash_\w+|z(shenv|login|logout)|pnp|pnpmfile|mcp\.json|pre-commit-config|bazel\w+)
  \.?(lefthook|bunfig)|(gradle|maven)-wrapper|pyrightconfig`.replace(/\s+/g, "|");
const PROTECTED = new RegExp(String.raw`(^|[\s/\\'"=<>])(${NAMES})(?![\w-])`, "i");

/**
 * Claude Code has a question of its own for a write to its protected paths, which takes the place of a hook's `ask`.
 * In the modes that answer its own questions for the person, the write then goes ahead unasked.
 */
export function dropsAsk(payload: Fields): boolean {
  if (
    !/^(bypassPermissions|auto)$/.test(`${payload.permission_mode}`) ||
    /^(Read|Grep|Glob)$/.test(`${payload.tool_name}`)
  )
    return false;
  const input = fieldsOf(payload.tool_input);
  const command = optional(input, "command");
  const texts = [input.file_path, input.notebook_path, command, command && payload.cwd];
  return texts.some((text) => typeof text === "string" && PROTECTED.test(text));
}
