import { expandHome, join, resolvePath } from "../../core/paths.ts";
import type { DiskFacts } from "../disk.ts";
import type { Checkout } from "./checkouts.ts";

/** The hook files that git runs in a checkout. `configured` is the value of `core.hooksPath`. */
export function installedHooks(
  checkout: Checkout,
  configured: string | undefined,
  disk: DiskFacts,
  home: string,
): string[] {
  const folder = configured
    ? resolvePath(checkout.root, expandHome(configured, home))
    : join(checkout.repository, "hooks");
  // Windows has no executable bit, and git runs any hook there.
  const isExecutable = (file: string) =>
    process.platform === "win32" || ((disk.stat(disk.real(file))?.mode ?? 0) & 0o111) !== 0;
  return disk
    .names(folder)
    .map((name) => join(folder, name))
    .filter(isExecutable);
}
