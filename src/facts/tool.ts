import { spawn } from "node:child_process";

export interface ToolRun {
  /** Undefined if it didn't end by itself. */
  status?: number;
  timedOut: boolean;
  /** The end of what it printed, on either stream. */
  output: string;
  milliseconds: number;
}

const MOST_OUTPUT = 64_000;

/** Runs a project's command in bash. At the time limit, it is ended with all that it started. */
export function runTool(command: string, cwd: string, env: NodeJS.ProcessEnv, limit: number): Promise<ToolRun> {
  const started = Date.now();
  const child = spawn("bash", ["-c", command], { cwd, env, detached: true, stdio: ["ignore", "pipe", "pipe"] });
  let [output, timedOut] = ["", false];
  const keep = (text: string) => {
    output = (output + text).slice(-MOST_OUTPUT);
  };
  for (const stream of [child.stdout, child.stderr]) stream.setEncoding("utf8").on("data", keep);
  const endAll = () => {
    try {
      if (child.pid) process.kill(-child.pid, "SIGKILL");
    } catch {
      // They have all ended already.
    }
  };
  const timer = setTimeout(() => {
    timedOut = true;
    endAll();
  }, limit);
  process.once("exit", endAll);
  // What the command left in the background would hold its output open.
  child.on("error", ({ message }) => keep(message)).on("exit", endAll);
  return new Promise((resolve) =>
    child.on("close", (status) => {
      clearTimeout(timer);
      process.off("exit", endAll);
      resolve({ status: status ?? undefined, timedOut, output, milliseconds: Date.now() - started });
    }),
  );
}
