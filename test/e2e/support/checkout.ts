import { cpSync, existsSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { mustRun } from "./run.ts";

export const checkout = fileURLToPath(new URL("../../..", import.meta.url));

/** Copies the working tree as it is now, committed or not, without its ignored files. */
export async function copyCheckout(destination, env) {
  const listing = await mustRun(["git", "ls-files", "-z", "-co", "--exclude-standard"], { cwd: checkout, env });
  for (const name of listing.split("\0")) {
    if (name && existsSync(join(checkout, name))) cpSync(join(checkout, name), join(destination, name));
  }
}
