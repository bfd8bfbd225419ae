import type { Action } from "../core/action.ts";
import { type Fields, fieldsOf, optional } from "../hosts/payload.ts";
import { quoted } from "../shell/quote.ts";

const PATH_KEYS = ["path", "file_path", "filePath", "filepath", "relative_path", "pathInProject", "file", "filename"];
const TEXT_KEYS = ["content", "text", "new_string", "newText", "repl", "body"];
/** With one of these, a path is on some service, not on this disk. */
const REMOTE_KEYS = ["owner", "repo", "repository", "project_id", "bucket", "url", "host", "container"];

/** The hosts' tools that type into a running program, which is often a shell. */
const TERMINALS = ["process", "terminal", "write_bash"];

const first = (input: Fields, keys: string[]) => keys.map((key) => optional(input, key)).find(Boolean);

/**
 * What an MCP tool does to files, where its name and arguments follow the custom of file and terminal servers.
 * Otherwise only `call` rules see it.
 */
export function actionsOfCall(tool: string, given: unknown): Action[] {
  const input = fieldsOf(given);
  const typed = TERMINALS.includes(tool) && first(input, ["data", "text", "literal", "input"]);
  if (typed) return [{ kind: "shell", command: typed }];
  if (!tool.startsWith("mcp__") || REMOTE_KEYS.some((key) => key in input)) return [];
  const words = tool.slice(tool.lastIndexOf("__")).replace(/[A-Z]/g, "_$&").toLowerCase().split(/[_-]/);
  const says = (verbs: RegExp) => words.some((word) => verbs.test(word));
  const command = first(input, ["command", "cmd"]);
  if (command && says(/^(exec(ute)?|run|shell|bash|terminal|process|command)$/)) return [{ kind: "shell", command }];

  const text =
    first(input, TEXT_KEYS) ??
    [input.edits]
      .flat()
      .map((edit) => first(fieldsOf(edit), TEXT_KEYS) ?? "")
      .join("\n");
  const edit = (path: string): Action => ({ kind: "edit", path, replacements: [{ old: "", new: text }] });
  const [source, destination] = [
    first(input, ["source", "from", "old_path"]),
    first(input, ["destination", "to", "new_path"]),
  ];
  if (source && destination && says(/^(move|rename|copy)$/)) {
    return [
      { kind: "shell", command: `${says(/^copy$/) ? "cp -r" : "mv"} -- ${quoted(source)} ${quoted(destination)}` },
    ];
  }
  const paths = [first(input, PATH_KEYS) ?? input.paths].flat().filter((path) => typeof path === "string");
  if (says(/^(write|create|edit|replace|insert|append|patch)$/) || (says(/^delete$/) && says(/^(lines?|symbol)$/)))
    return paths.map(edit);
  if (says(/^(delete|remove)$/)) return paths.map((path) => ({ kind: "delete", path }));
  return says(/^(read|view|cat)$/) ? paths.map((path) => ({ kind: "read", path })) : [];
}
