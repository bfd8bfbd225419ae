import { describe, expect, test } from "vitest";
import { changesIn } from "../../src/core/patch.ts";
import { eventOf } from "../../src/hosts/event.ts";
import { hostNamed } from "../../src/hosts/index.ts";
import { scratch } from "../support/scratch.ts";
import { DIALECTS, patchText } from "./support/dialects.ts";
import { sessionIn } from "./support/session.ts";

const AT = { session: "s", cwd: "/project", id: "call", time: 1 };
const parse = (host, payload, where = {}) => eventOf(hostNamed(host), payload, { cwd: "/", ...where });

describe("patches", () => {
  test("each file and each hunk is read", () => {
    const lines = [
      "*** Add File: a.txt",
      "+one",
      "+*** Delete File: no",
      "*** Delete File: b.txt",
      "*** Update File: c.txt",
    ];
    const hunks = [
      "*** Move to: d.txt",
      "@@ top",
      " *** Delete File: context",
      "-x",
      "+y",
      "@@",
      "+z",
      "*** End of File",
    ];
    expect(changesIn(patchText(...lines, ...hunks).replaceAll("\n", "\r\n"))).toEqual([
      { kind: "write", path: "a.txt", content: "one\n*** Delete File: no\n" },
      { kind: "delete", path: "b.txt" },
      {
        kind: "edit",
        path: "c.txt",
        moveTo: "d.txt",
        replacements: [
          { old: "*** Delete File: context\nx", new: "*** Delete File: context\ny" },
          { old: "", new: "z" },
        ],
      },
    ]);
  });

  test("a line of context isn't added text", async () => {
    const project = scratch({
      files: { "a.js": "debugger\nold\n" },
      rules: { debugger: { when: { text: "debugger" } } },
    });
    const changes = changesIn(patchText("*** Update File: a.js", "@@", " debugger", "-old", "+new"));
    expect(await project.violated({ kind: "patch", changes })).toEqual([]);
  });

  test("a patch that Codex delivers as a command and again as a patch is one event", async () => {
    const project = scratch({ rules: { notes: { when: { write: "*.txt" }, response: "warn" } } });
    const { before, shell, patch } = DIALECTS.codex;
    const [at, text] = [{ ...AT, cwd: project.root }, patchText("*** Add File: a.txt", "+x")];
    const inner = { ...before({ ...at, id: "inner" }, patch(text)), parent_tool_use_id: at.id };
    for (const payload of [before(at, shell(`apply_patch <<'EOF'\n${text}\nEOF\n`)), inner])
      await project.engine.hook("codex", JSON.stringify(payload));
    expect(await project.engine.violations()).toHaveLength(1);
  });

  test("a command after the patch's end is still judged", async () => {
    const agent = sessionIn(scratch({ rules: { deploy: { when: { run: "make deploy" } } } }), "codex");
    const command = `apply_patch <<'EOF'\n${patchText("*** Add File: a.txt", "+x")}\nEOF\nmake deploy\nEOF`;
    expect(await agent.attempt(DIALECTS.codex.shell(command))).toMatchObject({ verdict: "deny" });
  });
});

test.each([
  ["Output: Exit Code: 1\nall well\nProcess Group PGID: 7", "ok"],
  ["Output: x\nExit Code: 2\nBackground PIDs: 8\nProcess Group PGID: 7", "failed"],
  ["Output: x\nSignal: 9\nProcess Group PGID: 7", "unknown"],
  ["Command was cancelled by user. Below is the output:\nProcess Group PGID: 7", "unknown"],
  ["The output was too large, and is in a file.", "unknown"],
])("Gemini's result %j is %s", (llmContent, outcome) => {
  const { after, shell } = DIALECTS.gemini;
  expect(parse("gemini", { ...after(AT, shell("make"), 0), tool_response: { llmContent } })).toMatchObject({ outcome });
});

test.each([
  ["bypassPermissions", DIALECTS.claude.write(".husky/pre-commit", ""), "deny"],
  ["bypassPermissions", DIALECTS.claude.shell("echo x >~/.npmrc"), "deny"],
  ["bypassPermissions", DIALECTS.claude.write(".github/ci.yml", ""), "ask"],
  ["bypassPermissions", DIALECTS.claude.write(".claude/worktrees/topic/a.ts", ""), "ask"],
  ["default", DIALECTS.claude.write(".husky/pre-commit", ""), "ask"],
])("in Claude Code's %s mode, an ask about %j is sent as %s", async (permission_mode, tool, verdict) => {
  const project = scratch({ rules: { all: { when: { write: ["**", "~/**"] }, response: "ask" } } });
  const { before, read } = DIALECTS.claude;
  const payload = { ...before({ ...AT, cwd: project.root }, tool), permission_mode };
  const reply = JSON.parse(await project.engine.hook("claude", JSON.stringify(payload)));
  expect(read(reply)).toMatchObject({ verdict, text: expect.stringContaining("ce allow") });
});

test("Codex's rules hold for a command whose folder is outside the project", async () => {
  const project = scratch({ rules: { deploy: { when: { run: "make deploy" } } } });
  const answer = await sessionIn(project, "codex").attempt(DIALECTS.codex.shell("make deploy"), { cwd: project.home });
  expect(answer.verdict).toBe("deny");
});

test.each([
  ["github-mcp-server-merge_pull_request", "mcp__github__merge_pull_request"],
  ["docs-resolve-library-id", "mcp__docs__resolve-library-id"],
  ["my-notes-save_note", "mcp__my-notes__save_note"],
  ["web_fetch", "web_fetch"],
])("Copilot's tool %s is %s", (tool, name) => {
  const project = scratch({ git: false, files: { ".mcp.json": '{"mcpServers": {"docs": {}}}' } });
  const payload = DIALECTS.copilot.before({ ...AT, cwd: project.root }, [tool, "{}"]);
  expect(parse("copilot", payload).action).toEqual({ kind: "call", tool: name, input: {} });
});

test("Cursor's two events for one MCP call are one event", async () => {
  const files = { ".cursor/mcp.json": '{"mcpServers": {"notes": {"command": "node", "args": ["notes.js"]}}}' };
  const project = scratch({ files, rules: { publish: { when: { call: "mcp__notes__*" }, response: "warn" } } });
  const agent = sessionIn(project, "cursor");
  await agent.attempt(["MCP:publish", {}]);
  await agent.attempt(DIALECTS.cursor.mcp("node notes.js", "publish"));
  expect(await project.engine.violations()).toHaveLength(1);
});

test.each([
  ["cursor", "a turn that the person stopped", { ...DIALECTS.cursor.finish(AT), status: "aborted" }],
  ["copilot", "a sub-agent's finish", DIALECTS.copilot.finish({ ...AT, agent: "helper" })],
  ["copilot", "the session's end", { sessionId: "s", reason: "complete" }],
  ["openclaw", "a heartbeat", { ...DIALECTS.openclaw.prompt(AT, "ce allow"), context: { trigger: "heartbeat" } }],
  [
    "openclaw",
    "a call that wasn't approved",
    { hook_event_name: "after_tool_call", event: { error: "Plugin approval unavailable" } },
  ],
])("%s: %s is left alone", (host, _, payload) => {
  expect(parse(host, payload).kind).toBe("other");
});

describe("the guard", () => {
  const CONFIG = 'model = "a"\n\n[hooks.state."x"]\ntrusted_hash = "1"\n\n[tui]\ntheme = "dark"\n';

  test.each([
    ['model = "a"', 'model = "b"', []],
    ['theme = "dark"', 'theme = "light"', []],
    ['trusted_hash = "1"', 'trusted_hash = "1"\nenabled = false', ["guard-hooks"]],
    ["[tui]", '[projects."/"]\ntrust_level = "trusted"\n[tui]', ["guard-hooks"]],
  ])("in Codex's config, %j → %j breaks %j", async (old, next, rules) => {
    const project = scratch({ files: { "../home/.codex/config.toml": CONFIG } });
    const action = { kind: "edit", path: "~/.codex/config.toml", replacements: [{ old, new: next }] };
    expect(await project.violated(action)).toEqual(rules);
  });

  test.each([false, true])("covers every hook file that init writes (user: %s)", async (user) => {
    const project = scratch();
    const { hosts } = await project.engine.init({ hosts: Object.keys(DIALECTS).slice(0, 7), user });
    for (const { file } of hosts)
      expect([file, await project.violated({ kind: "write", path: file, content: "{}" })]).toEqual([
        file,
        expect.arrayContaining(["guard-hooks"]),
      ]);
  });
});

describe("Claude Code's", () => {
  const rules = { dist: { when: { write: "dist/" } }, deploy: { when: { run: "make deploy" } } };

  async function verdictOf(tool_name, tool_input, cwd = undefined) {
    const project = scratch({ rules, files: { "dist/app.js": "", "src/app.js": "" } });
    const payload = JSON.stringify({ cwd: cwd ?? project.root, tool_name, tool_input });
    return DIALECTS.claude.read(JSON.parse((await project.engine.hook("claude", payload)) || "{}")).verdict;
  }

  test.each([
    ["C:\\work\\shop\\dist\\app.js", "deny"],
    ["c:/Work/Shop/dist/app.js", "deny"],
    ["dist\\app.js", "deny"],
    ["C:\\work\\shop\\src\\app.js", "pass"],
    ["C:\\work\\shopping\\dist\\app.js", "pass"],
  ])("write to %s from Windows, with the hook in WSL: %s", async (file_path, verdict) => {
    expect(await verdictOf("Write", { file_path, content: "x" }, "C:\\work\\shop")).toBe(verdict);
  });

  test.each([
    ["Set-Content .\\dist\\app.js 'x'", "deny"],
    ["if (Test-Path Makefile) { make deploy }", "deny"],
    ["Get-ChildItem src\\ | ForEach-Object { $_.Name }", "pass"],
  ])("PowerShell command %s: %s", async (command, verdict) => {
    expect(await verdictOf("PowerShell", { command })).toBe(verdict);
  });

  test.each([
    ["mcp__fs__write_file", { path: "dist/app.js", content: "x" }, "deny"],
    ["mcp__fs__move_file", { source: "src/app.js", destination: "dist/it's.js" }, "deny"],
    ["mcp__terminal__start_process", { command: "cd . && make deploy" }, "deny"],
    ["mcp__fs__edit_file", { path: "output/constraints/active/dist.md", edits: [{ newText: "x" }] }, "ask"],
    ["mcp__fs__read_file", { path: "dist/app.js" }, "pass"],
    ["mcp__github__create_or_update_file", { owner: "a", repo: "b", path: "dist/app.js", content: "x" }, "pass"],
    ["mcp__debugger__run_command", { command: "print (a" }, "pass"],
  ])("call of %s with %j: %s", async (tool, input, verdict) => {
    expect(await verdictOf(tool, input)).toBe(verdict);
  });
});

test("a finish is judged in the worktree where the agent works", async () => {
  const rules = { changelog: { when: { finish: true }, require: { changed: "CHANGELOG.md" } } };
  const project = scratch({ rules, files: { ".gitignore": "trees/\n" } });
  const send = async (hook_event_name, cwd) =>
    JSON.parse(
      (await project.engine.hook("claude", JSON.stringify({ hook_event_name, session_id: "s", cwd }))) || "{}",
    );
  await send("SessionStart", project.root);
  project.git("worktree", "add", "trees/topic");
  const tree = project.path("trees/topic");
  expect((await send("Stop", tree)).decision).toBeUndefined();

  project.write({ "trees/topic/app.js": "new\n" });
  expect((await send("Stop", tree)).decision).toBe("block");
});
