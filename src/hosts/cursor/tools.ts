import { join } from "node:path";
import type { Action } from "../../core/action.ts";
import type { AgentLocation, ToolCall } from "../host.ts";
import { mcpName, serversIn } from "../mcp.ts";
import { type Fields, fieldsOf, optional, required, unpacked } from "../payload.ts";
import { anyOf, patch, replacement, search, shell, type Tools, toolCall } from "../tools.ts";

const pathIn = (input: Fields) => anyOf(input, "file_path", "path", "target_file", "filePath", "target_notebook");

/** `Write` stands for every editing tool, and its input isn't documented. With no known text, the path still counts. */
function write(input: Fields): Action {
  const path = pathIn(input);
  const content = input.content ?? input.contents;
  if (typeof content === "string") return { kind: "write", path, content };
  const edits = [input.edits ?? input].flat().map(fieldsOf);
  const replacements = edits
    .filter((edit) => typeof edit.new_string === "string")
    .map((edit) => replacement({ old_string: "", ...edit }, "old_string", "new_string", edit.replace_all));
  return { kind: "edit", path, replacements };
}

const command = (input: Fields) => shell(input, input.is_background === true);

const TOOLS: Tools = {
  Shell: command,
  Bash: command,
  Write: write,
  Edit: write,
  StrReplace: write,
  EditNotebook: write,
  ApplyPatch: (input) => patch(anyOf(input, "patch", "input", "command")),
  Delete: (input) => ({ kind: "delete", path: pathIn(input) }),
  Read: (input) => ({ kind: "read", path: pathIn(input) }),
  Grep: (input) => search(optional(input, "path") ?? optional(input, "file_path"), optional(input, "glob"), input),
};

export function isMcp(payload: Fields): boolean {
  return (
    payload.hook_event_name === "beforeMCPExecution" || optional(payload, "tool_name")?.startsWith("MCP:") === true
  );
}

/**
 * A payload may give the server's name, or only its address or command, or nothing. With nothing and several servers
 * it is undefined: a guess would make another call of it than `beforeMCPExecution` does, which knows.
 */
function serverOf(payload: Fields, { cwd, home = "" }: AgentLocation): string | undefined {
  const servers = Object.entries(serversIn([home, cwd].map((folder) => join(folder, ".cursor/mcp.json"))));
  const given = optional(payload, "url") ?? optional(payload, "command");
  const matches = ([name, server]: [string, unknown]) => {
    const { url, command, args = [] } = fieldsOf(server);
    return given !== undefined && [name, url, [command, args].flat().join(" ")].includes(given);
  };
  const known = servers.find(matches) ?? (servers.length === 1 ? servers[0] : undefined);
  const name = optional(payload, "mcp_server_name") ?? known?.[0] ?? /^[\w-]+$/.exec(given ?? "")?.[0];
  return name ?? (given === undefined && servers.length > 1 ? undefined : "unknown");
}

export function callOf(payload: Fields, where: AgentLocation): ToolCall {
  const event = optional(payload, "hook_event_name");
  if (event === "beforeShellExecution") return toolCall(TOOLS, "Shell", { command: payload.command });
  if (event === "beforeReadFile") return toolCall(TOOLS, "Read", { file_path: payload.file_path });
  const name = required(payload, "tool_name");
  const server = isMcp(payload) ? serverOf(payload, where) : undefined;
  const tool = server ? mcpName(server, name.replace(/^MCP:/, "")) : name;
  return toolCall(TOOLS, tool, unpacked(payload.tool_input), "working_directory");
}
