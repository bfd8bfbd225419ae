import type { Checkout } from "../git/checkouts.ts";
import type { CheckoutStatus } from "../git/status-entry.ts";
import type { FileWatch } from "./file-watch.ts";
import type { Watches } from "./watches.ts";

let watches: Watches | undefined;

/**
 * Makes this process keep checkouts' statuses current through file events, and returns a function that ends that.
 * Only Linux delivers events in time to prove that nothing changed, so elsewhere this does nothing.
 */
export async function watchCheckouts(...options: ConstructorParameters<typeof Watches>): Promise<() => void> {
  if (process.platform === "linux") watches = new (await import("./watches.ts")).Watches(...options);
  return () => {
    watches?.close();
    watches = undefined;
  };
}

/** Undefined in a process that doesn't use file events, and for files that can't be watched. */
export async function watchFiles(files: string[]): Promise<FileWatch | undefined> {
  return watches && (await import("./file-watch.ts")).FileWatch.start(files);
}

/** A checkout's status at this moment. Within one decision, use `world.status`, which asks only once. */
export async function currentStatus(checkout: Checkout, home: string): Promise<CheckoutStatus> {
  return watches ? watches.status(checkout, home) : (await import("../git/status.ts")).statusFromGit(checkout, home);
}
