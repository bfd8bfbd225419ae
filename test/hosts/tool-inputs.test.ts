import { expect, test } from "vitest";
import { scratch } from "../support/scratch.ts";

const PAYLOADS = {
  claude: (tool_name, tool_input) => ({ tool_name, tool_input }),
  gemini: (tool_name, tool_input) => ({ tool_name, tool_input }),
  copilot: (toolName, toolArgs) => ({ toolName, toolArgs }),
  openclaw: (toolName, params) => ({ event: { toolName, params } }),
};
const EDIT = { old_string: "old", new_string: "new" };

test.each([
  ["gemini", "write_file", { file_path: "@vendor/a", content: "" }, "vendor"],
  ["gemini", "write_file", { file_path: "@/vendor/a", content: "" }, "vendor"],
  ["gemini", "write_file", { file_path: "%76endor/a", content: "" }, "vendor"],
  ["gemini", "write_file", { file_path: "@notes/private.txt", content: "" }, undefined],
  ["gemini", "write_file", { file_path: "100%.txt", content: "" }, undefined],
  ["gemini", "replace", { file_path: "lib.txt", ...EDIT }, "vendor"],
  ["gemini", "replace", { file_path: "deep/lib.txt", ...EDIT }, "vendor"],
  ["gemini", "replace", { file_path: "lib.txt", old_string: "", new_string: "new" }, undefined],
  ["gemini", "read_file", { file_path: "@hid/note.txt" }, "hidden"],
  ["gemini", "read_many_files", { include: ["README.md", "hid/note.txt"] }, "hidden"],
  ["gemini", "read_many_files", { include: ["hid/*.txt"] }, "hidden"],
  ["gemini", "read_many_files", { include: ["**/*.txt"] }, "hidden"],
  ["gemini", "read_many_files", { include: ["**/*.md", "*.txt"] }, undefined],
  ["gemini", "read_many_files", { include: ["hid/*.md", "vendor/**"] }, undefined],
  ["copilot", "grep", { pattern: "x", paths: ["vendor", "hid/note.txt"], output_mode: "content" }, "hidden"],
  ["copilot", "grep", { pattern: "x", paths: ["vendor", "hid/note.txt"] }, undefined],
  ["gemini", "grep_search", { pattern: "X" }, "hidden"],
  ["gemini", "grep_search", { pattern: "x", names_only: true }, undefined],
  ["openclaw", "read", { path: "@hid/note.txt" }, "hidden"],
  ["openclaw", "read", { path: "file://ROOT/hid/note.txt" }, "hidden"],
  ["openclaw", "read", { path: "hid/note.txt</arg_value>>" }, "hidden"],
  ["openclaw", "apply_patch", { input: "*** Begin Patch\n*** Add File: @vendor/a\n+x\n*** End Patch" }, "vendor"],
  ["openclaw", "edit", { path: "README.md", edits: '[{"oldText": "a", "newText": "b"}]' }, undefined],
  ["openclaw", "exec", { command: "touch $TO/a", env: { TO: "vendor", OTHER: "it's" } }, "vendor"],
  ["openclaw", "process", { action: "write", sessionId: "s", data: "rm vendor/deep/lib.txt\n" }, "vendor"],
  ["openclaw", "terminal", { action: "input", data: "it's (only) words" }, undefined],
  ["claude", "Artifact", { file_path: "hid/note.txt" }, "hidden"],
  ["claude", "Artifact", { file_path: "vendor/deep/lib.txt", edits: [{ old_str: "old", new_str: "" }] }, "vendor"],
  ["claude", "Projects", { method: "project_write", local_path: "hid/note.txt" }, "hidden"],
])("%s's %s with %j breaks the rule %s", async (host, tool, input, rule) => {
  const project = scratch({
    files: { "vendor/deep/lib.txt": "old", "hid/note.txt": "x", "@notes/private.txt": "", "README.md": "a" },
    rules: { vendor: { when: { write: ["/vendor/", "/notes/"] } }, hidden: { when: { read: "/hid/note.txt" } } },
  });
  const payload = JSON.stringify({ cwd: project.root, ...PAYLOADS[host](tool, input) });
  const reply = await project.engine.hook(host, payload.replace("ROOT", project.root));
  const broken = (await project.engine.violations()).map(({ constraint_id }) => constraint_id);
  expect([broken, !/deny|ask/.test(reply)]).toEqual([rule ? [rule] : [], !rule]);
});
