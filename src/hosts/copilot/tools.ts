import { join } from "node:path";
import type { Action } from "../../core/action.ts";
import type { AgentLocation, ToolCall } from "../host.ts";
import { mcpName, serversIn, splitMcpName } from "../mcp.ts";
import { type Fields, optional, required } from "../payload.ts";
import { anyOf, patch, replacement, search, shell, type Tools, toolCall } from "../tools.ts";

const BUILT_IN_SERVER = "github-mcp-server-";

const pathIn = (input: Fields) => anyOf(input, "path", "file_path");
const command = (input: Fields) => shell(input, input.mode === "async" || input.detach === true);
const view = (input: Fields): Action => ({ kind: "read", path: pathIn(input) });
const applyPatch = (input: Fields) => patch(anyOf(input, "input", "patch", "command"));
const create = (input: Fields): Action => ({
  kind: "write",
  path: pathIn(input),
  content: anyOf({ content: "", ...input }, "file_text", "content"),
});

function edit(input: Fields): Action {
  // Under Claude Code's names, a patch is an Edit too.
  if (input.path === undefined && input.file_path === undefined) return applyPatch(input);
  const fields = { old_str: input.old_string ?? "", new_str: input.new_string ?? "", ...input };
  return { kind: "edit", path: pathIn(input), replacements: [replacement(fields, "old_str", "new_str")] };
}

function grep(input: Fields): Action {
  const paths = [input.path ?? input.paths].flat().filter((path) => typeof path === "string");
  return search(paths, optional(input, "glob"), input, { namesOnly: true });
}

const editor = (input: Fields) =>
  ({ view, create })[required(input, "command") as "view" | "create"]?.(input) ?? edit(input);

/** Hooks from Claude Code's settings get its names for the tools, but Copilot's for their arguments. */
const TOOLS: Tools = {
  bash: command,
  powershell: (input) => ({ ...command(input), powershell: true }),
  Bash: command,
  create,
  Write: create,
  edit,
  Edit: edit,
  view,
  Read: view,
  grep,
  rg: grep,
  Grep: grep,
  apply_patch: applyPatch,
  str_replace_editor: editor,
};

/** An MCP tool is `<server>-<tool>`, and either part may hold hyphens of its own. */
function nameOf(name: string, { cwd, home = "" }: AgentLocation): string {
  const last = name.lastIndexOf("-");
  if (last < 0 || name.startsWith("mcp__")) return name;
  if (name.startsWith(BUILT_IN_SERVER)) return mcpName("github", name.slice(BUILT_IN_SERVER.length));
  const files = [join(home, ".copilot/mcp-config.json"), join(cwd, ".mcp.json"), join(cwd, ".github/mcp.json")];
  return splitMcpName(name, "-", Object.keys(serversIn(files))) ?? mcpName(name.slice(0, last), name.slice(last + 1));
}

export function callOf(name: string, input: unknown, where: AgentLocation): ToolCall {
  return toolCall(TOOLS, nameOf(name, where), input);
}
