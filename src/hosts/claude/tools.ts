import type { Action, Replacement } from "../../core/action.ts";
import { type Fields, fieldsOf, optional, required } from "../payload.ts";

function replacement(edit: Fields): Replacement {
  return { old: required(edit, "old_string"), new: required(edit, "new_string"), all: edit.replace_all === true };
}

const shell = (input: Fields): Action => ({
  kind: "shell",
  command: required(input, "command"),
  background: input.run_in_background === true,
});

const TOOLS: Record<string, (input: Fields) => Action | undefined> = {
  Bash: shell,
  PowerShell: shell,
  Monitor: (input) => (optional(input, "command") ? shell({ ...input, run_in_background: true }) : undefined),
  Write: (input) => ({ kind: "write", path: required(input, "file_path"), content: required(input, "content") }),
  Edit: (input) => ({ kind: "edit", path: required(input, "file_path"), replacements: [replacement(input)] }),
  MultiEdit: (input) => ({
    kind: "edit",
    path: required(input, "file_path"),
    replacements: [input.edits].flat().map((edit) => replacement(fieldsOf(edit))),
  }),
  NotebookEdit: (input) => ({
    kind: "edit",
    path: required(input, "notebook_path"),
    replacements: input.edit_mode === "delete" ? [] : [{ old: "", new: required(input, "new_source") }],
  }),
  Read: (input) => ({ kind: "read", path: required(input, "file_path") }),
  Grep: (input) => ({
    kind: "read",
    path: optional(input, "path") ?? ".",
    only:
      optional(input, "glob")
        ?.split(/\s+|,(?![^{]*\})/)
        .filter((glob) => glob && glob[0] !== "!") ?? [],
  }),
};

export function actionOf(tool: string, input: unknown): Action {
  return (Object.hasOwn(TOOLS, tool) ? TOOLS[tool]?.(fieldsOf(input)) : undefined) ?? { kind: "call", tool, input };
}
