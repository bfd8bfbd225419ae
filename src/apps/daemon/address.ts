import { readFileSync } from "node:fs";
import { join } from "node:path";
import { BUILD } from "../../core/build.ts";
import { CALLER_VARIABLES } from "../../project/environment.ts";

/** How to reach the daemon. Each side proves itself with its token before any payload is sent. */
export interface Address {
  port: number;
  clientToken: string;
  daemonToken: string;
}

/** In milliseconds, as in `constraints-hook`. */
const WAIT = { proof: 1_000, answer: 12_000 };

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

/** The daemon's whole answer. Undefined if it hands the call back or dies, or if something else has its port. */
export async function callDaemon(address: Address, request: "status" | "stop"): Promise<string | undefined> {
  const { connect } = await import("node:net");
  const socket = connect({ port: address.port, host: "127.0.0.1", noDelay: true }).setEncoding("utf8");
  const proof = `${address.daemonToken}\n`;
  let [received, isProven] = ["", false];
  let timer = setTimeout(() => socket.destroy(), WAIT.proof);
  socket.on("error", () => {}).write(`${address.clientToken}\0`);
  socket.on("data", (text) => {
    received += text;
    if (isProven || received.length < proof.length) return;
    if (received !== proof) return void socket.destroy();
    [received, isProven] = ["", true];
    clearTimeout(timer);
    timer = setTimeout(() => socket.destroy(), WAIT.answer);
    socket.write(`${request}${"\0".repeat(3 + CALLER_VARIABLES.length)}`);
  });
  await new Promise((resolve) => socket.on("close", resolve));
  clearTimeout(timer);
  const [, size, answer = ""] = /^ *(\d+)=(.*)\n$/s.exec(received) ?? [];
  return isProven && Buffer.byteLength(answer) === Number(size) ? answer : undefined;
}
