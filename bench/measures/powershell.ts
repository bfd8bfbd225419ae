import { join } from "node:path";
import { type Row, tenfoldRow } from "../row.ts";
import { projectRules } from "../rules/project.ts";
import { commitAll } from "../setup/checkout.ts";
import { withDaemon } from "../setup/daemon.ts";
import { medianOf, TimedHook } from "../setup/hook-timing.ts";
import { install } from "../setup/install.ts";
import type { ToolCall } from "../setup/payload.ts";
import { cycled } from "../setup/random.ts";
import { inSandbox, put } from "../setup/sandbox.ts";

const SIZES = [5, 50, 500];
const LINES = [
  (at: number) => `$name${at} = Join-Path 'build' "part${at}"`,
  (at: number) => `if (-not (Test-Path build/part${at})) { New-Item -ItemType Directory build/part${at} | Out-Null }`,
  (at: number) =>
    `Get-ChildItem src -Filter *.ts | Where-Object { $_.Length -gt ${at} } | ForEach-Object { Write-Host $_.Name }`,
  (at: number) => `Get-Content src/${at % 10}.ts | Select-String 'value' | Set-Content build/found${at}.txt`,
  (at: number) => `git log -${at + 1} --oneline | Select-Object -First 3`,
];

function script(lines: number, ending = ""): ToolCall {
  const command = [...Array.from({ length: lines }, (_, at) => cycled(LINES, at)(at)), ending].join("\n");
  return { tool_name: "PowerShell", tool_input: { command } };
}

export function powershell(): Promise<Row[]> {
  return inSandbox((sandbox) => {
    const hook = new TimedHook(sandbox, install(sandbox, projectRules(100)));
    for (let at = 0; at < 10; at++) put(join(sandbox.project, `src/${at}.ts`), `export const value = ${at};\n`);
    commitAll(sandbox);
    return withDaemon(sandbox, () => {
      const times = SIZES.map((lines) => {
        hook.requireDenial(script(lines, "Remove-Item -Recurse -Force ~"));
        return medianOf(() => hook.before(script(lines)));
      });
      return [tenfoldRow("The hook before a PowerShell command, by lines", SIZES, times)];
    });
  });
}
