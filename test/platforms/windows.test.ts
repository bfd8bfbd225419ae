import { chmodSync } from "node:fs";
import { expect, onTestFinished, test, vi } from "vitest";
import { fromGitBash } from "../../src/apps/daemon/git-bash.ts";
import { displayPath, relativePath } from "../../src/core/paths.ts";
import { locate } from "../../src/model/locate.ts";
import { scratch } from "../support/scratch.ts";

test("Git Bash's paths are converted, or the call is handed back", () => {
  const sent = { PWD: "/c/work", HOME: "/cygdrive/d/me", TMPDIR: "/tmp/a", SHELL: "/usr/bin/bash", USER: "me" };
  expect(fromGitBash(sent, "C:\\Temp")).toEqual({ ...sent, PWD: "C:/work", HOME: "D:/me", TMPDIR: "C:/Temp/a" });
  expect(() => fromGitBash({ PWD: "/home/me" }, "C:\\Temp")).toThrow("only its shell can find");
});

test("paths are shown with forward slashes", () => {
  expect(displayPath("c:\\work\\.claude/settings.json", "C:/work", "C:/me")).toBe(".claude/settings.json");
  expect(relativePath("C:/work", "C:\\work\\output\\constraints")).toBe("output/constraints");
});

test("an agent's program is found under its Windows names, and never run through cmd", () => {
  const files = {
    "claude.exe": "",
    gemini: "#!/bin/sh\n",
    "gemini.cmd": 'endLocal & "%_prog%"  "%dp0%\\gemini.js" %*\r\n',
    "codex.cmd": '"%dp0%\\tool.exe"   %*\r\n',
    "other.cmd": "echo %1\r\n",
  };
  const { root, path } = scratch({ git: false, files });
  for (const name of Object.keys(files)) chmodSync(path(name), 0o755);
  const platform = vi.spyOn(process, "platform", "get").mockReturnValue("win32");
  onTestFinished(() => platform.mockRestore());
  expect(["claude", "gemini", "codex", "other"].map((name) => locate(name, { Path: root }))).toEqual([
    [path("claude.exe")],
    [process.execPath, path("gemini.js")],
    [path("tool.exe")],
    undefined,
  ]);
});
