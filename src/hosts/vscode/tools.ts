import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Action, FileChange } from "../../core/action.ts";
import { isAbsolute } from "../../core/paths.ts";
import type { AgentLocation, ToolCall } from "../host.ts";
import { mcpName, serversIn } from "../mcp.ts";
import { type Fields, fieldsOf, optional, required } from "../payload.ts";
import { patch, replacement, search, shell, type Tools, toolCall } from "../tools.ts";
import { newTask, savedTask } from "./tasks.ts";

/** VS Code keeps this much of a server's name in the names of its tools. */
const SERVER_NAME_LENGTH = 13;

function pathIn(input: Fields): string {
  const path = required(input, "filePath");
  return path.startsWith("file://") ? fileURLToPath(path) : path;
}

const read = (input: Fields): Action => ({ kind: "read", path: pathIn(input) });

function replace(input: Fields): FileChange {
  return { kind: "edit", path: pathIn(input), replacements: [replacement(input, "oldString", "newString")] };
}

/** The editor decides where the text goes, so only what is added is known. */
function insert(input: Fields, text: unknown): FileChange {
  const added = [text ?? []].flat().join("\n");
  return { kind: "edit", path: pathIn(input), replacements: added ? [{ old: "", new: added, all: false }] : [] };
}

function grep(input: Fields): Action {
  const include = optional(input, "includePattern");
  const [, folder, glob] = include && isAbsolute(include) ? (/^([^*{]*)(?:$|[\\/](.*))/s.exec(include) ?? []) : [];
  const options = {
    pattern: input.query,
    fixed_strings: input.isRegexp === false,
    no_ignore: input.includeIgnoredFiles,
  };
  return search(folder, folder ? glob : include, options, { ignoreCase: true });
}

const TOOLS: Tools = {
  run_in_terminal: (input) => shell(input, input.isBackground === true || input.mode === "async"),
  send_to_terminal: (input) => shell(input, true),
  create_file: (input) => ({ kind: "write", path: pathIn(input), content: optional(input, "content") ?? "" }),
  replace_string_in_file: replace,
  multi_replace_string_in_file: ({ replacements }) => ({
    kind: "patch",
    changes: [replacements].flat().map((each) => replace(fieldsOf(each))),
  }),
  insert_edit_into_file: (input) => insert(input, required(input, "code")),
  edit_notebook_file: (input) => insert(input, input.newCode),
  editFiles: ({ files }) => ({ kind: "patch", changes: [files].flat().map((filePath) => insert({ filePath }, "")) }),
  apply_patch: (input) => patch(required(input, "input")),
  read_file: read,
  view_image: read,
  read_notebook_cell_output: read,
  grep_search: grep,
};

/** An MCP tool is `mcp_<server>_<tool>`, with the server's name shortened, and either part may hold underscores. */
function nameOf(name: string, { cwd }: AgentLocation): string {
  const [, first, rest] = /^mcp_([^_]+)_(.+)/s.exec(name) ?? [];
  if (first === undefined || rest === undefined) return name;
  const prefixOf = (server: string) =>
    `mcp_${server
      .toLowerCase()
      .replace(/[^a-z0-9_.-]+/g, "_")
      .slice(0, SERVER_NAME_LENGTH)}_`;
  const servers = Object.keys(serversIn([join(cwd, ".vscode/mcp.json")], "servers"));
  const [server] = servers.filter((each) => name.startsWith(prefixOf(each))).sort((a, b) => b.length - a.length);
  return server ? mcpName(server, name.slice(prefixOf(server).length)) : mcpName(first, rest);
}

export function callOf(payload: Fields, where: AgentLocation): ToolCall {
  const tools: Tools = {
    ...TOOLS,
    run_task: (input) => savedTask(input, where.cwd),
    create_and_run_task: (input) => newTask(input, where.cwd),
  };
  return toolCall(tools, nameOf(required(payload, "tool_name"), where), payload.tool_input, "workspaceFolder");
}
