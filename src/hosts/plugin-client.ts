import { exec, execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { cmdCommand, MISSING, shellCommand } from "./hook-command.ts";
import type { AskDaemon, PluginReply } from "./plugin-protocol.ts";
import { onWindows } from "./shells.ts";

// This runs inside the host, as a part of our plugin.

type Payload = { cwd: string };

/** A host may give up on a plugin after 15 seconds. */
const PATIENCE_MS = 14_000;
const UNCHECKED: PluginReply = {
  decision: "deny",
  reason: "Constraint Engine took too long, so this action wasn't checked. Tell the person to run: constraints doctor",
};

export const pluginShell = () => (onWindows() ? "cmd" : "sh");

/** `$0` is a folder that may hold the client, for a plugin that is loaded from this package itself. */
export function pluginCommand(route: string): string {
  const options = { missing: JSON.stringify({ systemMessage: MISSING }), lastResort: "$0" };
  return (onWindows() ? cmdCommand : shellCommand)(route, options);
}

/** Rejects if the command fails. */
function runCommand(route: string, payload: Payload, folder: string, deadline: number): Promise<string> {
  return new Promise((resolve, reject) => {
    const options = {
      cwd: existsSync(payload.cwd) ? payload.cwd : undefined,
      windowsHide: true,
      maxBuffer: 1e8,
      timeout: Math.max(deadline - Date.now(), 1),
    };
    const command = pluginCommand(route);
    const done = (error: Error | null, output: string) => (error ? reject(error) : resolve(output));
    const child = onWindows()
      ? exec(command, options, done)
      : execFile("/bin/sh", ["-c", command, folder], options, done);
    // The command doesn't read its input when the package is missing.
    child.stdin?.on("error", () => {}).end(JSON.stringify({ ...payload, needsClient: true }));
  });
}

/** By project folder, since each may have its own install. */
const clients = new Map<string, Promise<{ askDaemon: AskDaemon } | undefined>>();

/** The hook's command finds the package and starts the daemon. Later calls go to the daemon without a process. */
async function answerTo(route: string, payload: Payload, folder: string): Promise<PluginReply> {
  const { cwd } = payload;
  const deadline = Date.now() + PATIENCE_MS;
  const direct = await (await clients.get(cwd))?.askDaemon(route, cwd, JSON.stringify(payload));
  const reply: PluginReply = JSON.parse(
    (direct ?? (await runCommand(route, payload, folder, deadline))).trim() || "{}",
  );
  if (reply.client)
    clients.set(
      cwd,
      import(reply.client).catch(() => {}),
    );
  return reply;
}

/** Never rejects: an exception in a plugin would block the call. */
export function callHook(route: string, payload: Payload, folder = "/"): Promise<PluginReply> {
  return answerTo(route, payload, folder).catch((error) => (error.killed ? UNCHECKED : { systemMessage: MISSING }));
}

/** A map that drops its oldest entries. It holds sessions and calls whose end a long-running host may never report. */
export class Recent<Value> extends Map<string | undefined, Value> {
  override set(key: string | undefined, value: Value): this {
    this.delete(key);
    if (this.size >= 1000) this.delete(this.keys().next().value);
    return super.set(key, value);
  }

  take(key: string | undefined): Value | undefined {
    const value = this.get(key);
    this.delete(key);
    return value;
  }
}
