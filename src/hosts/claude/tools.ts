import type { Action } from "../../core/action.ts";
import { type Fields, fieldsOf, optional, required } from "../payload.ts";
import { patch, replacement, search, shell, type Tools } from "../tools.ts";

const edit = (input: Fields) => replacement(input, "old_string", "new_string", input.replace_all);
const command = (input: Fields) => shell(input, input.run_in_background === true);

/** Publishing sends a file away, and applies any `edits` to it first. */
function publish(input: Fields): Action | undefined {
  const path = optional(input, "file_path");
  const replacements = [input.edits ?? []].flat().map((each) => replacement(fieldsOf(each), "old_str", "new_str"));
  if (path === undefined) return undefined;
  return replacements.length > 0 ? { kind: "edit", path, replacements } : { kind: "read", path };
}

export const TOOLS: Tools = {
  Bash: command,
  PowerShell: (input) => ({ ...command(input), powershell: true }),
  Monitor: (input) => (optional(input, "command") ? shell(input, true) : undefined),
  Write: (input) => ({ kind: "write", path: required(input, "file_path"), content: required(input, "content") }),
  Edit: (input) => ({ kind: "edit", path: required(input, "file_path"), replacements: [edit(input)] }),
  MultiEdit: (input) => ({
    kind: "edit",
    path: required(input, "file_path"),
    replacements: [input.edits].flat().map((each) => edit(fieldsOf(each))),
  }),
  NotebookEdit: (input) => ({
    kind: "edit",
    path: required(input, "notebook_path"),
    replacements: input.edit_mode === "delete" ? [] : [{ old: "", new: required(input, "new_source") }],
  }),
  Read: (input) => ({ kind: "read", path: required(input, "file_path") }),
  Grep: (input) => search(optional(input, "path"), optional(input, "glob"), input, { namesOnly: true }),
  Artifact: publish,
  Projects: (input) => publish({ file_path: input.local_path }),
  // Not Claude Code's, but a batch of recorded calls may hold it.
  apply_patch: (input) => patch(required(input, "command")),
};
