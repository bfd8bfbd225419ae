import { execFile } from "node:child_process";
import type { Socket } from "node:net";
import { promisify } from "node:util";
import { memo } from "../../core/memo.ts";

const outputOf = async (program: string, ...args: string[]) =>
  (await promisify(execFile)(program, args, { timeout: 5_000 })).stdout;

/** How each system lists the users that hold the socket with these two ends. */
const OWNERS: Partial<Record<NodeJS.Platform, (from: string, to: string) => Promise<number[]>>> = {
  async linux(from, to) {
    const lines = (await outputOf("ss", "-Htne", "state", "established", "src", from, "dst", to)).match(/.+/g) ?? [];
    // Root's sockets have no `uid`.
    return lines.map((line) => Number(/\buid:(\d+)/.exec(line)?.[1] ?? 0));
  },
  async darwin(from, to) {
    const processes = (await outputOf("/usr/sbin/lsof", "-nP", "-Fun", `-iTCP@${from}`)).split(/^p/m);
    return processes
      .filter((text) => text.includes(`n${from}->${to}\n`))
      .map((text) => Number(/^u(\d+)/m.exec(text)?.[1]));
  },
};

const endOf = (address = "", port = 0) => `${address.includes(":") ? `[${address}]` : address}:${port}`;

/** Whether a loopback connection comes from a program of this user's. False where the system can't say. */
export const isOwnConnection = memo(async (socket: Socket): Promise<boolean> => {
  const [from, to] = [endOf(socket.remoteAddress, socket.remotePort), endOf(socket.localAddress, socket.localPort)];
  const owners = (await OWNERS[process.platform]?.(from, to).catch(() => [])) ?? [];
  return owners.length > 0 && owners.every((owner) => owner === process.getuid?.());
});
