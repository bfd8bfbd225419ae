import { readFileSync } from "node:fs";
import { join } from "node:path";
import { BUILD } from "../../core/build.ts";
import { attempt } from "../../facts/disk.ts";

/** How to reach the daemon. Each side proves itself with its token before any payload is sent. */
export interface Address {
  port: number;
  clientToken: string;
  daemonToken: string;
}

/** Each build has its own daemon, so an upgrade never talks to old code. */
export function addressFile(stateFolder: string): string {
  return join(stateFolder, `daemon-${BUILD.id}`);
}

export function parseAddress(text: string): Address | undefined {
  const [port = "", clientToken = "", daemonToken = ""] = text.trim().split(" ");
  return /^\d{1,5}$/.test(port) && Number(port) < 65_536 ? { port: Number(port), clientToken, daemonToken } : undefined;
}

export function readAddress(stateFolder: string): Address | undefined {
  return attempt(() => parseAddress(readFileSync(addressFile(stateFolder), "utf8")));
}
