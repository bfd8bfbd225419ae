import { execFileSync } from "node:child_process";
import { openSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { expect, test, vi } from "vitest";
import { scratch } from "../support/scratch.ts";

vi.mock("node:fs", async (original) => {
  const fs = await original();
  return { ...fs, openSync: vi.fn(fs.openSync) };
});
vi.mock("node:fs/promises", async (original) => {
  const fs = await original();
  return { ...fs, readdir: vi.fn(fs.readdir) };
});

/** More files than are listed at first, and one that lies deeper than all of them. */
const LARGE = Object.fromEntries([
  ...Array.from({ length: 1_100 }, (_, index) => [`data/${index % 10}/${index}.csv`, "a,b\n1,2\n"]),
  ["data/9/deep/er/key.pem", "text\n"],
]);

/** The violated rules, the files in `data` that were opened, and whether `data` was listed whole. */
async function judged(project, command) {
  vi.clearAllMocks();
  const violated = await project.violated(command);
  const inData = (spy) => spy.mock.calls.map(([path]) => String(path)).filter((path) => path.includes("/project/data"));
  return { violated, opened: inData(openSync), listedWhole: inData(readdir).length > 0 };
}

test("deleting a large folder is judged without listing it or opening its files", async () => {
  const project = scratch({ rules: { elsewhere: { when: { delete: "src/core/" } } } });
  project.write(LARGE);
  const cheaply = { opened: [], listedWhole: false };
  expect(await judged(project, "rm -rf data")).toEqual({ violated: [expect.stringContaining("unsaved")], ...cheaply });
  project.commit();
  expect(await judged(project, "rm -rf data")).toEqual({ violated: [], ...cheaply });
});

test("a rule's first match ends the walk, and a deep one is still found", async () => {
  const project = scratch({ files: LARGE, rules: { rule: { when: { delete: "*.csv" } } } });
  expect(await judged(project, "rm -rf data")).toEqual({ violated: ["rule"], opened: [], listedWhole: false });
  project.rule("rule", { when: { delete: "*.pem" } });
  expect(await judged(project, "rm -rf data")).toEqual({ violated: ["rule"], opened: [], listedWhole: true });
});

test("unsaved work is found behind any number of regenerable files", async () => {
  const project = scratch();
  project.write(Object.fromEntries(Object.keys(LARGE).map((file) => [file.replace(".csv", ".log"), "text\n"])));
  expect(await project.violated("rm -rf data")).toEqual([expect.stringContaining("unsaved")]);
});

test("the guard finds the rules inside a large folder", async () => {
  const files = Object.fromEntries(Object.keys(LARGE).map((file) => [file.replace("data", "output"), "text\n"]));
  const project = scratch({ files, rules: { rule: { when: { run: "yarn" } } } });
  expect(await project.violated("rm -rf output")).toEqual(["guard-rules"]);
});

test("a named pipe in place of the log holds up no stop", () => {
  const project = scratch({ rules: { rule: { when: { run: "yarn" } } }, files: { "output/hooks/.keep": "" } });
  execFileSync("mkfifo", [project.path("output/hooks/blocked.log")]);
  const call = { hook_event_name: "PreToolUse", tool_name: "Bash", tool_input: { command: "yarn" } };
  const input = JSON.stringify({ session_id: "one", cwd: project.root, ...call });
  const { stdout } = project.cli(["hook", "claude"], { input, timeout: 25_000 });
  expect(JSON.parse(stdout).hookSpecificOutput.permissionDecision).toBe("deny");
});

test("a named pipe is never opened", async () => {
  const project = scratch({ rules: { rule: { when: { delete: "data/", removes: "x" } } } });
  project.write({ "data/empty": "" });
  execFileSync("mkfifo", [project.path("data/pipe")]);
  for (const command of ["rm -rf data", "sh data/pipe", "cp data/pipe copy", "git apply data/pipe"])
    expect((await judged(project, command)).opened).toEqual([]);
});
