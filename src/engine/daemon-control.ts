import { readFileSync } from "node:fs";
import { join } from "node:path";
import { BUILD } from "../core/build.ts";
import { writeAtomically } from "../formats/files.ts";

/** How to reach the daemon. Each side proves itself with its token before any payload is sent. */
export interface Address {
  port: number;
  clientToken: string;
  daemonToken: string;
}

export interface DaemonStatus {
  running: boolean;
  pid?: number;
  port?: number;
  /** The file that holds its address. */
  file: string;
}

/** Each build has its own daemon, so an upgrade never talks to old code. */
export function addressFile(stateFolder: string): string {
  return join(stateFolder, `daemon-${BUILD.id}`);
}

export function readAddress(stateFolder: string): Address | undefined {
  try {
    const [port, clientToken = "", daemonToken = ""] = readFileSync(addressFile(stateFolder), "utf8").trim().split(" ");
    return /^\d{1,5}$/.test(port ?? "") && Number(port) < 65_536
      ? { port: Number(port), clientToken, daemonToken }
      : undefined;
  } catch {
    return undefined;
  }
}

export function publishAddress(stateFolder: string, { port, clientToken, daemonToken }: Address): void {
  writeAtomically(addressFile(stateFolder), `${port} ${clientToken} ${daemonToken}\n`, 0o600);
}

/** Asks the daemon for its pid, or to stop. Whatever else answers on the port isn't a running daemon. */
export async function askDaemon(stateFolder: string, request: "status" | "stop"): Promise<DaemonStatus> {
  const [address, file] = [readAddress(stateFolder), addressFile(stateFolder)];
  if (!address) return { running: false, file };
  const { connect } = await import("node:net");
  const socket = connect(address.port, "127.0.0.1").setEncoding("utf8");
  let received = "";
  socket.setTimeout(2_000, () => socket.destroy()).on("error", () => {});
  socket.on("data", (text) => {
    received += text;
    if (received.length > 1000) socket.destroy();
  });
  socket.write(`${address.clientToken}\0${request}${"\0".repeat(9)}`);
  await new Promise((resolve) => socket.on("close", resolve));
  const [, token, pid] = /^(\w+)\n *\d+=(\d+)\n/.exec(received) ?? [];
  return token === address.daemonToken
    ? { running: true, pid: Number(pid), port: address.port, file }
    : { running: false, file };
}

/** Starts a daemon in the background, without waiting for it. `program` is this package's command. */
export async function spawnDaemon(stateFolder: string, program: string): Promise<void> {
  const { spawn } = await import("node:child_process");
  const { PATH, HOME, SystemRoot, LOG_LEVEL } = process.env;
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
    env: { PATH, HOME, SystemRoot, LOG_LEVEL, MALLOC_ARENA_MAX: "1" },
    detached: true,
    stdio: "ignore",
  })
    .on("error", () => {})
    .unref();
}
