import { accessSync, constants, mkdirSync, readSync } from "node:fs";
import { messageOf } from "../../core/errors.ts";
import { MOST_PAYLOAD } from "../../hosts/payload.ts";
import { debug, debugToFile } from "../../project/debug.ts";
import { environmentOf } from "../../project/environment.ts";
import { stateFolderOf } from "../../project/own-folders.ts";
import { Runtime } from "../../project/runtime.ts";
import { answerCall } from "../daemon/answer.ts";
import { whenReady, writeBytes } from "./stdio.ts";

function readPayload(): string {
  const chunks: Buffer[] = [];
  const buffer = Buffer.allocUnsafe(65_536);
  for (let size = 0, count = 1; count > 0; size += count) {
    count = whenReady(() => readSync(0, buffer));
    if (size <= MOST_PAYLOAD * 4) chunks.push(Buffer.from(buffer.subarray(0, count)));
  }
  return Buffer.concat(chunks).toString();
}

async function startDaemon(stateFolder: string, program: string): Promise<void> {
  mkdirSync(stateFolder, { recursive: true, mode: 0o700 });
  accessSync(stateFolder, constants.W_OK);
  await (await import("../daemon/control.ts")).spawnDaemon(stateFolder, program);
}

/** The hook without a daemon: the same engine, in this process. */
export async function hook([host = "", flag]: string[], program: string): Promise<void> {
  const stateFolder = stateFolderOf(process.env);
  debugToFile(stateFolder);
  try {
    writeBytes(
      await answerCall(
        new Runtime(stateFolder),
        environmentOf(process.env, process.env.PWD ?? process.cwd()),
        host,
        readPayload(),
      ),
    );
  } catch (error) {
    debug("hook failed", { error: messageOf(error) });
    console.error(messageOf(error));
    process.exit(1);
  }
  // Without a daemon, the next call just takes this path again.
  if (flag === "--start-daemon") await startDaemon(stateFolder, program).catch(() => {});
  process.exit(0);
}
