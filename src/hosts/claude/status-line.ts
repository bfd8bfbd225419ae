import { CLIENT, INSTALL, shellCommand } from "../hook-command.ts";
import { singleQuoted } from "../tools.ts";

export const STATUS_LINE_ROUTE = "statusline";

const MISSING = `Rules OFF: Constraint Engine is not installed. ${INSTALL}.`;

/** The status line that a person had before ours: in the same settings file, or in one that this file overrides. */
export interface Kept {
  command: string;
  from: "here" | "elsewhere";
}

/** Claude Code has room for one command, so ours holds the person's, and shows its output on the rows above. */
export function statusLineCommand(kept?: Kept): string {
  const ours = shellCommand(STATUS_LINE_ROUTE, { projectVariable: "CLAUDE_PROJECT_DIR", missing: MISSING });
  if (!kept) return ours;
  const input = String.raw`printf '%s\n' "$ce_input"`;
  return [
    `ce_from_${kept.from}=${singleQuoted(kept.command)}`,
    "ce_input=$(cat)",
    `ce_shown=$(${input} | eval "$ce_from_${kept.from}")`,
    String.raw`[ -z "$ce_shown" ] || printf '%s\n' "$ce_shown"`,
    `${input} | { ${ours}; }`,
  ].join("; ");
}

export function isOurStatusLine(command: string): boolean {
  return command.includes(CLIENT) && command.includes(` ${STATUS_LINE_ROUTE} `);
}

export function keptIn(command: string): Kept | undefined {
  const [, from, text = ""] = /^ce_from_(here|elsewhere)='([^']*(?:'\\''[^']*)*)'; /.exec(command) ?? [];
  return from ? { from: from as Kept["from"], command: text.replaceAll(String.raw`'\''`, "'") } : undefined;
}
