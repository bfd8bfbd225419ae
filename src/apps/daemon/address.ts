import { join } from "node:path";
import { BUILD } from "../../core/build.ts";
import { type Address, addressIn } from "../../hosts/daemon-client.ts";

/** Each build has its own daemon, so an upgrade never talks to old code. */
export function addressFile(stateFolder: string): string {
  return join(stateFolder, `daemon-${BUILD.id}`);
}

export function readAddress(stateFolder: string): Address | undefined {
  return addressIn(addressFile(stateFolder));
}
