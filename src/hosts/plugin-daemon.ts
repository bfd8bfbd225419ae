import { existsSync, readFileSync } from "node:fs";
import { isAbsolute, resolve } from "node:path";
import { addressIn, callDaemon } from "./daemon-client.ts";
import { CLIENT } from "./hook-command.ts";
import type { PluginReply } from "./plugin-protocol.ts";
import { onWindows } from "./shells.ts";

// A plugin may be committed, and so outlive the build that wrote it. It therefore reads the daemon's name, and the
// variables to send, from the client that its command would run.

/** The text of the project's client, or else of the first on the PATH. The command looks in more places. */
function clientText(cwd: string): string {
  for (const folder of ["node_modules/.bin", ...(process.env.PATH ?? "").split(":")]) {
    if (folder === "") break;
    const file = resolve(cwd, folder, CLIENT);
    if (existsSync(file)) return readFileSync(file, "utf8");
  }
  return "";
}

/** The client packs the `GIT_CONFIG_*` variables into one, because their names aren't fixed. */
function variable(name: string): string {
  if (name !== "CONSTRAINT_ENGINE_GIT_CONFIG") return process.env[name] ?? "";
  const names = Object.keys(process.env).filter((each) => each.startsWith("GIT_CONFIG_"));
  return names.map((each) => `${each}=${process.env[each]}\x1e`).join("");
}

/** The daemon's reply, without starting a process. Undefined if the command must be run instead. */
export async function askInstalledDaemon(route: string, payload: { cwd: string }): Promise<PluginReply | undefined> {
  const { CONSTRAINT_ENGINE_DAEMON, HOME, LOG_LEVEL, XDG_STATE_HOME = "" } = process.env;
  const { cwd } = payload;
  if (onWindows() || CONSTRAINT_ENGINE_DAEMON === "off" || !isAbsolute(cwd) || !existsSync(cwd)) return undefined;
  const client = clientText(cwd);
  const daemon = /constraint-engine\/daemon-\w+/.exec(client)?.[0];
  const names = /"\$PWD" "\$payload"((?: "\$\w+")+) >&3/.exec(client)?.[1]?.match(/\w+/g);
  const state = isAbsolute(XDG_STATE_HOME) ? XDG_STATE_HOME : `${HOME}/.local/state`;
  const address = daemon && addressIn(`${state}/${daemon}`);
  if (!address || !names) return undefined;
  const request = LOG_LEVEL ? `${route} ${LOG_LEVEL}` : route;
  const answer = await callDaemon(address, [request, cwd, JSON.stringify(payload), ...names.map(variable)]);
  return answer === undefined ? undefined : JSON.parse(answer.trim() || "{}");
}
