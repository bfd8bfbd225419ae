import { writeAtomically } from "../../files/text.ts";
import { type Address, addressFile, readAddress } from "./address.ts";

export interface DaemonStatus {
  running: boolean;
  pid?: number;
  port?: number;
  /** The file that holds its address. */
  file: string;
}

export function publishAddress(stateFolder: string, { port, clientToken, daemonToken }: Address): void {
  writeAtomically(addressFile(stateFolder), `${port} ${clientToken} ${daemonToken}\n`, 0o600);
}

/** Asks the daemon for its pid, or to stop. Whatever else answers on the port isn't a running daemon. */
export async function askDaemon(stateFolder: string, request: "status" | "stop"): Promise<DaemonStatus> {
  const [address, file] = [readAddress(stateFolder), addressFile(stateFolder)];
  const client = address && (await (await import("./client.ts")).DaemonClient.connect(address));
  const pid = await client?.call(request);
  client?.close();
  return address && pid ? { running: true, pid: Number(pid), port: address.port, file } : { running: false, file };
}

/** Starts a daemon in the background, without waiting for it. `program` is this package's command. */
export async function spawnDaemon(stateFolder: string, program: string): Promise<void> {
  const { spawn } = await import("node:child_process");
  const { PATH, HOME, SystemRoot, TEMP, TZ, LOG_LEVEL } = process.env;
  // These keep it 30 MB smaller, and steady. Its time goes to system calls, so the optimising compiler gains little.
  const args = [
    "--optimize-for-size",
    "--max-semi-space-size=1",
    "--no-opt",
    "--v8-pool-size=1",
    program,
    "serve",
    stateFolder,
  ];
  spawn(process.execPath, args, {
    cwd: "/",
    env: { PATH, HOME, SystemRoot, TEMP, TZ, LOG_LEVEL, MALLOC_ARENA_MAX: "1" },
    detached: true,
    stdio: "ignore",
    windowsHide: true,
  })
    .on("error", () => {})
    .unref();
}
