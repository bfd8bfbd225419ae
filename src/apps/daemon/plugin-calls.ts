import type { AskDaemon } from "../../hosts/plugin-protocol.ts";
import { stateFolderOf } from "../../project/own-folders.ts";
import { readAddress } from "./address.ts";
import { DaemonClient } from "./client.ts";

// Our plugins load this from the installed package, and then call the daemon from the agent's own process.

/** By state folder, the connection that is waiting for the next call. */
const idle = new Map<string, DaemonClient>();

async function clientFor(stateFolder: string): Promise<DaemonClient | undefined> {
  const kept = idle.get(stateFolder);
  idle.delete(stateFolder);
  if (kept?.isOpen) return kept;
  const address = readAddress(stateFolder);
  return address && DaemonClient.connect(address);
}

export const askDaemon: AskDaemon = async (route, cwd, payload) => {
  const variables = process.env;
  if (variables.CONSTRAINT_ENGINE_DAEMON === "off") return undefined;
  const stateFolder = stateFolderOf(variables);
  const client = await clientFor(stateFolder);
  if (!client) return undefined;
  const reply = await client.call(`${route} ${variables.LOG_LEVEL ?? ""}`, cwd, payload, variables);
  idle.get(stateFolder)?.close();
  idle.set(stateFolder, client);
  return reply;
};
