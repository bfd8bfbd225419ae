import { isDeepStrictEqual } from "node:util";
import { withoutAdvice } from "../hosts/hook-command.ts";

/** The commands that 0.2.0 wrote, with each part that varies as `…`. */
const RELEASED = [
  // biome-ignore lint/suspicious/noTemplateCurlyInString: this is shell syntax.
  'ce_run() { command -v "$1" >/dev/null || return 0; command -v bash >/dev/null && exec "$1" …; "${1%-hook}" hook … && exit; }; ce_run "…/node_modules/.bin/constraints-hook"; ce_run constraints-hook; ce_run "$(git rev-parse --git-common-dir 2>/dev/null)/../node_modules/.bin/constraints-hook"; echo …',
  "foreach ($p in './node_modules/.bin/constraints.cmd', 'constraints.cmd') { if (Get-Command $p -ErrorAction SilentlyContinue) { & $p hook …; if ($LASTEXITCODE -eq 0) { exit 0 } } }; Write-Output …; exit 0",
];

const VARYING = [
  /(?<=exec "\$1" | hook )[a-z]+(:user)?(?=;| &&)/g,
  /(?<=ce_run ")(\.|\$\{[A-Z_]+:-\.\})(?=\/)/,
  /(?<=; echo |; Write-Output )'[^']*'( >&2)?/,
];

const COMMAND_KEYS = ["command", "bash", "powershell"];

const isReleased = (command: unknown) =>
  RELEASED.includes(VARYING.reduce((text, part) => text.replace(part, "…"), withoutAdvice(String(command))));

/** Whether a stored entry is the wanted one as 0.2.0 wrote it, unedited. Such an entry still works under a POSIX shell. */
export function isReleasedForm(stored: unknown, wanted: unknown): boolean {
  const without = (entry: unknown, isCommand: (value: unknown) => boolean): unknown =>
    JSON.parse(JSON.stringify(entry, (key, value) => (COMMAND_KEYS.includes(key) && isCommand(value) ? "" : value)));
  return isDeepStrictEqual(
    without(stored, isReleased),
    without(wanted, () => true),
  );
}
