import { stripVTControlCharacters } from "node:util";
import { resolvePath, within } from "../../core/paths.ts";
import { excerpt, redact } from "../../core/secrets/redact.ts";
import type { ToolRun } from "../../facts/tool.ts";
import type { Project } from "../../project/project.ts";
import type { Spot } from "./report.ts";

/** `file:line:column: text` and `file(line,column): text`, which most compilers and linters print. */
const PLACE = /^\s*(?:--> )?([^\s:()]+)(?::(\d+)(?::\d+)?|\((\d+),\d+\))[:\s-]*(.*)$/gm;
const SHOWN_LINES = 30;

export function endingOf({ status, timedOut }: ToolRun): string {
  if (timedOut) return "it ran out of time";
  if (status === 127) return "tool not found";
  return status === undefined ? "ended by a signal" : `exit ${status}`;
}

export function tailOf({ output }: ToolRun): string | undefined {
  const lines = redact(stripVTControlCharacters(output)).trimEnd().split("\n").slice(-SHOWN_LINES);
  return lines.map((line) => line.slice(0, 500)).join("\n") || undefined;
}

/** The places in the project that a tool's output names. */
export function spotsIn({ output }: ToolRun, project: Project): Spot[] {
  const { root } = project;
  return [...stripVTControlCharacters(output).matchAll(PLACE)].flatMap(([, name = "", line, other, text = ""]) => {
    const path = resolvePath(root, name);
    const file = project.world.disk.kind(path) === "file" && within(root, path);
    return file ? { file, line: Number(line ?? other) || 1, text: excerpt(text) } : [];
  });
}

/** Whether a tool printed failures but exited with 0, as a shell loop that echoes them does. */
export function hidesFailure({ status, output }: ToolRun): boolean {
  return status === 0 && /^(FAIL(ED)?|MISSING)\b(?!:? 0\b)/m.test(output);
}
