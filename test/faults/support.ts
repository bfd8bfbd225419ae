import { spawn, spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished, vi } from "vitest";
import { collect, DIST } from "../support/scratch.ts";

export const rules = {
  pip: { when: { run: "pip" } },
  env: { when: { write: "secrets/**" } },
  tested: { when: { run: "git commit" }, require: { ran: "true" } },
};

export const eventually = (check) => vi.waitFor(check, { timeout: 15_000, interval: 20 });
export const stateOf = (project) => join(project.env.HOME, ".local/state/constraint-engine");

/** The built hook and command line, as a host and a person reach them. `prefix` wraps every process. */
export function installed(project, { dist = DIST, cwd = project.root, prefix = [], daemon = true } = {}) {
  const env = { ...project.env, CONSTRAINT_ENGINE_DAEMON: daemon ? "" : "off" };
  const run = (command, input = "") => collect([...prefix, ...command], { cwd, env, input });
  const cli = (...args) => run([process.execPath, join(dist, "constraints.cjs"), ...args]);
  const json = async (...args) => JSON.parse((await cli(...args, "--json")).stdout);

  async function send(hook_event_name, fields = {}) {
    const payload = JSON.stringify({ hook_event_name, session_id: "s", cwd, ...fields });
    const { stdout } = await run([join(dist, "constraints-hook"), "claude"], payload);
    const { hookSpecificOutput: output, systemMessage } = JSON.parse(stdout || "{}");
    return {
      verdict: output?.permissionDecision ?? "pass",
      reason: output?.permissionDecisionReason,
      notice: systemMessage,
    };
  }
  const call = (command) => ({ tool_name: "Bash", tool_input: { command }, tool_use_id: randomUUID() });
  const attempt = (command) => send("PreToolUse", call(command));
  async function perform(command) {
    const fields = call(command);
    await send("PreToolUse", fields);
    return send("PostToolUse", { ...fields, tool_response: {}, duration_ms: 5 });
  }

  // A hook's daemon may be starting still, and would outlive a single `daemon stop`.
  const daemons = () =>
    spawnSync("ps", ["-Aww", "-o", "pid=,args="], { encoding: "utf8" })
      .stdout.split("\n")
      .filter((line) => line.endsWith(` serve ${stateOf(project)}`))
      .map((line) => Number.parseInt(line, 10));
  if (daemon)
    onTestFinished(() => {
      for (const pid of daemons()) spawnSync("kill", ["-KILL", String(pid)]);
    });
  return { run, cli, json, send, attempt, perform };
}

/** For a long run: KILLS=200 npx vitest run test/faults/kills */
export const KILLS = Number(process.env.KILLS ?? 4);

/** False if no daemon was running, or a newer one took its place during `wait`. */
export async function killDaemon(json, wait) {
  const { pid } = await json("daemon", "status");
  if (!pid) return false;
  await wait();
  return spawnSync("kill", ["-KILL", String(pid)]).status === 0;
}

const NAMESPACE = ["--map-root-user", "--mount"];

/** Skips the test where mounts can't be made, except in CI. */
export function needMounts({ skip }) {
  if (spawnSync("unshare", [...NAMESPACE, "mount", "-t", "tmpfs", "none", "/mnt"]).status === 0) return;
  const why = "It takes Linux with user namespaces allowed, and: apt-get install util-linux";
  if (process.env.CI) throw new Error(why);
  skip(why);
}

/** Puts the project and its home on a small disk that only the returned `prefix` can see. */
export async function smallDisk(project) {
  const seed = join(project.top, "seed");
  mkdirSync(seed);
  const script = `cp -a project home seed && cd seed && mount -t tmpfs -o size=16m none "$0" && cp -a project home "$0" && echo ready && exec cat`;
  const holder = spawn("unshare", [...NAMESPACE, "sh", "-c", script, project.top], { cwd: project.top });
  onTestFinished(() => holder.kill());
  await once(holder.stdout, "data");
  const prefix = ["nsenter", `--target=${holder.pid}`, "--user", "--mount", "--preserve-credentials"];
  prefix.push("sh", "-c", 'cd "$0" && exec "$@"', project.root);
  const sh = async (text) => (await collect([...prefix, "sh", "-c", text], { env: project.env })).stdout;
  return {
    prefix,
    sh,
    fill: () => sh("cat /dev/zero > ../filler"),
    free: () => sh("rm ../filler"),
    freeze: () => sh('mount --bind "$HOME" "$HOME" && mount -o remount,bind,ro "$HOME"'),
  };
}
