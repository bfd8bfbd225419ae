import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { rmSync, statSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { messageOf } from "../../core/errors.ts";
import { memoText } from "../../core/memo.ts";
import { watchCheckouts } from "../../facts/watch/current-status.ts";
import { debug, debugToFile, isDebug, startDebugging } from "../../project/debug.ts";
import { CALLER_VARIABLES, type Environment, environmentOf } from "../../project/environment.ts";
import { Runtime } from "../../project/runtime.ts";
import { addressFile, readAddress } from "./address.ts";
import { answerCall } from "./answer.ts";
import { type Handler, serveConnection } from "./connection.ts";
import { askDaemon, publishAddress } from "./control.ts";
import { fromGitBash } from "./git-bash.ts";

const IDLE_MS = 30 * 60_000;
const WATCH_MS = 1_000;

function stampOf(file: string): string {
  const stats = statSync(file, { throwIfNoEntry: false });
  return `${stats?.ino} ${stats?.mtimeMs}`;
}

/** From the caller's directory and variables, joined by NULs. A session sends the same with each call. */
const callerEnvironment = memoText((fields): Environment => {
  const [cwd = "/", ...values] = fields.split("\0");
  const sent = { ...Object.fromEntries(CALLER_VARIABLES.map((name, at) => [name, values[at]])), PWD: cwd };
  const variables = process.platform === "win32" ? fromGitBash(sent, tmpdir()) : sent;
  return environmentOf(variables, variables.PWD ?? cwd);
});

/** Runs the daemon until it is idle, replaced or stopped, or until its package (`program`) changes. */
export async function serve(stateFolder: string, program: string): Promise<void> {
  if ((await askDaemon(stateFolder, "status")).running) return;
  debugToFile(stateFolder);
  const runtime = new Runtime(stateFolder, { shared: true });
  const logUnwatched = (root: string, cause: string) => debug("not watching a checkout", { root, cause });
  runtime.onClose.push(await watchCheckouts(`${stateFolder}/index-excerpts`, logUnwatched));
  const server = createServer({ noDelay: true }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const token = () => randomBytes(16).toString("hex");
  const address = { port: (server.address() as AddressInfo).port, clientToken: token(), daemonToken: token() };
  const installed = stampOf(program);
  const connections = new Set<() => void>();
  let lastCall = performance.now();

  const isCurrent = () => readAddress(stateFolder)?.daemonToken === address.daemonToken;
  const stop = () => {
    debug("daemon stopping");
    clearInterval(watch);
    if (isCurrent()) rmSync(addressFile(stateFolder), { force: true });
    for (const close of connections) close();
    server.close(async () => {
      await runtime.deferred.finish();
      runtime.close();
    });
    setTimeout(() => process.exit(), 15_000).unref();
  };
  const watch = setInterval(() => {
    if (performance.now() - lastCall > IDLE_MS || !isCurrent() || stampOf(program) !== installed) stop();
  }, WATCH_MS);

  // Git's settings are kept by home folder, so a call with other settings than those in progress is handed back.
  const inProgress = { calls: 0, gitConfig: "" };
  const answer = async (environment: Environment, route: string, payload: string) => {
    const gitConfig = JSON.stringify(environment.gitConfig);
    if (inProgress.calls > 0 && inProgress.gitConfig !== gitConfig) throw new Error("it has other settings for git");
    inProgress.gitConfig = gitConfig;
    inProgress.calls++;
    try {
      await runtime.deferred.finish();
      return await answerCall(runtime, environment, route, payload);
    } finally {
      inProgress.calls--;
      setImmediate(() => runtime.deferred.finish());
    }
  };

  const handle: Handler = async ([host = "", cwd = "/", payload = "", ...values]) => {
    if (host === "stop") stop();
    if (host === "stop" || host === "status") return String(process.pid);
    lastCall = performance.now();
    // The client puts its LOG_LEVEL after the route.
    const [route = "", level] = host.split(" ");
    const stopDebugging = isDebug(level) ? startDebugging() : undefined;
    try {
      return await answer(callerEnvironment([cwd, ...values].join("\0")), route, payload);
    } catch (error) {
      debug("handed back to the caller", {
        route,
        cause: messageOf(error) || "it needs time, or the caller's environment",
      });
      throw error;
    } finally {
      stopDebugging?.();
    }
  };
  server.on("connection", (socket) => {
    const close = serveConnection(socket, address, handle);
    connections.add(close);
    socket.on("close", () => connections.delete(close));
  });
  process.on("SIGTERM", stop).on("SIGINT", stop);
  publishAddress(stateFolder, address);
  debug("daemon listening", { port: address.port });
}
