import { InputError } from "../core/errors.ts";
import { cached } from "../core/memo.ts";
import { type Decision, decide } from "../core/verdict/decide.ts";
import { engineFailure } from "../core/verdict/doubts.ts";
import { type CheckOptions, check } from "../enforce/check.ts";
import { inGroups } from "../enforce/time-limit.ts";
import { eventOf } from "../hosts/event.ts";
import { DEFAULT_HOST } from "../hosts/index.ts";
import { MOST_PAYLOAD, parsePayload } from "../hosts/payload.ts";
import type { Project } from "../project/project.ts";

export interface BatchResult extends Decision {
  /** Why the line couldn't be read. Its verdict is then `ask`. */
  error?: string;
}

/** Judges lines of `{"tool_name", "tool_input", "cwd"}` against one view of the disk. Records nothing. */
export async function checkLines(
  lines: string[],
  cwd: string,
  open: (cwd: string) => Promise<Project>,
  options: CheckOptions,
): Promise<BatchResult[]> {
  const workspaces = new Map<string, Promise<Project>>();
  const checkLine = async (line: string): Promise<BatchResult> => {
    try {
      if (line.length > MOST_PAYLOAD) throw new InputError("it is larger than 64 MB");
      const event = eventOf(DEFAULT_HOST, parsePayload(line), { cwd });
      if (event.kind !== "before") throw new InputError("it isn't a tool call or a prompt");
      const { caller } = event;
      const project = await cached(workspaces, caller.cwd, open);
      return await check(project, event.action, caller, { ...options, record: false });
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      return { ...decide([engineFailure(error.message)], 0), error: error.message };
    }
  };
  return inGroups(lines, checkLine);
}
