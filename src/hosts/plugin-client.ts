import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { cmdCommand, MISSING, shellCommand } from "./hook-command.ts";
import type { PluginReply } from "./plugin-protocol.ts";
import { onWindows } from "./shells.ts";

// This runs inside the host, as a part of our plugin.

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

function start(route: string, cwd: string, folder: string) {
  const options = { cwd: existsSync(cwd) ? cwd : undefined, windowsHide: true };
  const command = pluginCommand(route);
  return onWindows() ? spawn(command, { ...options, shell: true }) : spawn("/bin/sh", ["-c", command, folder], options);
}

/** Never rejects: an exception in a plugin would block the call. */
export function callHook(route: string, payload: { cwd: string }, folder = "/"): Promise<PluginReply> {
  return new Promise<PluginReply>((resolve, reject) => {
    const child = start(route, payload.cwd, folder);
    const timer = setTimeout(() => {
      resolve(UNCHECKED);
      child.kill();
    }, PATIENCE_MS);
    let output = "";
    child.stdout.setEncoding("utf8").on("data", (text) => {
      output += text;
    });
    child.stderr.resume();
    child.on("error", reject).on("close", (status) => {
      clearTimeout(timer);
      try {
        resolve(status === 0 ? JSON.parse(output.trim() || "{}") : { systemMessage: MISSING });
      } catch (error) {
        reject(error);
      }
    });
    // The command doesn't read its input when the package is missing.
    child.stdin.on("error", () => {}).end(JSON.stringify(payload));
  }).catch(() => ({ systemMessage: MISSING }));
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
