import { runProgram } from "../model/program.ts";

export interface ToolRun {
  /** Undefined if it didn't end by itself. */
  status?: number;
  timedOut: boolean;
  /** The end of what it printed, on either stream. */
  output: string;
}

/** Runs a project's command in bash. At the time limit, it is ended with all that it started. */
export async function runTool(command: string, cwd: string, env: NodeJS.ProcessEnv, limit: number): Promise<ToolRun> {
  const { status, timedOut, output } = await runProgram("bash", ["-c", command], { cwd, env, limit });
  return { status, timedOut, output };
}
