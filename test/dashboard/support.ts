import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { beforeEach, onTestFinished } from "vitest";
import { DIST } from "../support/scratch.ts";

/** Runs the built `constraints dashboard` in a project, on free ports, until the test ends. */
export async function dashboardIn(project, env = {}) {
  const args = [join(DIST, "constraints.cjs"), "dashboard", "--json", "--port=0", "--api-port=0"];
  const child = spawn(process.execPath, args, { cwd: project.root, env: { ...project.env, ...env } });
  const ended = once(child, "exit");
  const stop = () => child.kill() && ended;
  onTestFinished(stop);
  let log = "";
  child.stderr.on("data", (chunk) => (log += chunk));
  const [printed] = await Promise.race([once(child.stdout, "data"), ended.then(() => Promise.reject(new Error(log)))]);
  const { url, api, token } = JSON.parse(printed);
  const send = (path, { body, method = body ? "POST" : "GET", headers = { authorization: `Bearer ${token}` } } = {}) =>
    fetch(`${api}/${path}`, { method, headers, body: typeof body === "string" ? body : JSON.stringify(body) });
  const call = async (path, body = undefined) => {
    const response = await send(path, { body });
    return { code: response.status, ...(await response.json()) };
  };
  return { url, api, token, send, call, stop, log: () => log };
}

export const CHROMIUM = (process.env.PATH ?? "")
  .split(delimiter)
  .flatMap((folder) => ["chromium", "chromium-browser", "google-chrome"].map((name) => join(folder, name)))
  .find((file) => existsSync(file));

/** Says whether there is a browser. If not, the file's tests are skipped with the reason, or fail in CI. */
export function requireChromium() {
  if (CHROMIUM) return true;
  const problem = "Chromium isn't on the PATH.";
  if (process.env.CI === "true") throw new Error(problem);
  process.stderr.write(`Skipping the dashboard's browser tests. ${problem}\n`);
  beforeEach(({ skip }) => skip(problem));
  return false;
}
