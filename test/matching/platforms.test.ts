import { symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { matchesGlobs } from "../../src/core/match/glob.ts";
import { ancestors, resolvePath } from "../../src/core/paths.ts";
import { scratch } from "../support/scratch.ts";

test.each([
  ["C:\\work\\shop", "dist\\app.js", "C:/work/shop/dist/app.js"],
  ["C:/work/shop", "c:\\work\\shop\\src\\..\\dist\\", "C:/work/shop/dist"],
  ["C:/work/shop", "/d/data/a.txt", "D:/data/a.txt"],
  ["C:/work/shop", "../../..", "C:"],
  ["C:/work/shop", "/dev/null", "/dev/null"],
  ["/work/shop", "a\\b", "/work/shop/a\\b"],
  ["/work/shop", "/c/x/", "/c/x"],
])("from %s, %s is %s", (cwd, path, resolved) => {
  expect(resolvePath(cwd, path)).toBe(resolved);
});

test("globs work on a drive, in any letter case", () => {
  const matches = (glob, path) =>
    matchesGlobs([glob], path, { root: "C:/Work/Shop", home: "C:/Users/me", ignoresCase: true });

  expect(
    ["dist/", "/dist/*.js", "c:\\work\\**\\*.JS", "/**", "src/"].map((glob) =>
      matches(glob, "C:/work/shop/DIST/App.js"),
    ),
  ).toEqual([true, true, true, true, false]);
  expect(matches("~/.ssh", "C:/users/ME/.ssh/id")).toBe(true);
  expect([...ancestors("C:/work")]).toEqual(["C:/work", "C:", "/"]);
});

test("letter case matters only where the file system says so", async () => {
  const project = scratch({ rules: { dist: { when: { write: "dist/" } } } });
  expect(await project.violated("echo x > DIST/app.js")).toEqual([]);
  // The project answers to its name in capitals, as it would on macOS.
  symlinkSync(project.root, `${project.top}/PROJECT`);

  expect(await project.violated("echo x > DIST/app.js; cat .ENV")).toEqual(["dist", "secrets-read"]);
});

const powershell = (text) => `powershell.exe -NoProfile -Command '${text}'`;

test.each([
  ['"C:\\Program Files\\Git\\bin\\GIT.EXE" reset --hard', ["reset"]],
  [powershell("git reset --hard"), ["reset"]],
  ["wsl.exe -d Ubuntu -e git reset --hard", ["reset"]],
  ["wsl -- git reset --hard", ["reset"]],
  [powershell('if (Test-Path .git) { & "C:\\Git\\git.exe" reset --hard } else { echo no }'), ["reset"]],
  [powershell("$out = git reset --hard"), ["reset"]],
  [`pwsh -EncodedCommand ${Buffer.from("git reset --hard", "utf16le").toString("base64")}`, ["reset"]],
  ['cmd /c "git status && git reset --hard"', ["reset"]],
  [powershell('Set-Content -Path dist\\app.js -Value "x"'), ["dist"]],
  [powershell('"x" | Out-File -Encoding utf8 .\\dist\\app.js'), ["dist"]],
  [powershell("Set-Location dist; Remove-Item -Recurse -Force old"), ["dist"]],
  [powershell("Copy-Item a.js -Destination dist\\a.js"), ["dist"]],
  [powershell("Remove-Item -Recurse $env:USERPROFILE"), ["files-delete-root", "files-delete-unsaved"]],
  [powershell('Get-Content dist\\app.js | Where-Object { $_ -match "git reset --hard" } 2>$null'), []],
  [powershell("foreach ($f in @(git diff --name-only)) { Write-Output $f }"), []],
  [powershell("Remove-Item dist\\app.js -WhatIf"), []],
])("%s breaks %j", async (command, ids) => {
  const project = scratch({
    files: { "dist/old/app.js": "" },
    rules: { dist: { when: { write: "dist/" } }, reset: { when: { run: "git reset --hard" } } },
  });

  expect((await project.violated(command)).filter((id) => !id.startsWith("guard"))).toEqual(ids);
});
