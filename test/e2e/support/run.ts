import { execFile } from "node:child_process";

/** Runs a program with exactly the given environment, and resolves whatever its exit status. */
export function run([program, ...args], { cwd, env, input = "", timeout = 50_000 }) {
  return new Promise((resolve, reject) => {
    const options = { cwd, env, timeout, killSignal: "SIGKILL", maxBuffer: Number.POSITIVE_INFINITY };
    const child = execFile(program, args, options, (error, stdout, stderr) => {
      if (error?.killed) reject(new Error(`${program} took over ${timeout} ms.\n${stdout}${stderr}`));
      else if (error && typeof error.code !== "number") reject(error);
      else resolve({ status: error?.code ?? 0, stdout, stderr });
    });
    // A program may exit without reading its input.
    child.stdin.on("error", () => {});
    child.stdin.end(input);
  });
}

/** Like `run`, for a step that must succeed. Resolves to its standard output. */
export async function mustRun(command, options) {
  const { status, stdout, stderr } = await run(command, options);
  if (status !== 0) throw new Error(`\`${command.join(" ")}\` exited with ${status}.\n${stdout}${stderr}`);
  return stdout;
}
