import { rmSync } from "node:fs";
import { messageOf } from "../../core/errors.ts";
import { isWithin } from "../../core/paths.ts";
import { attempt } from "../disk.ts";
import type { Checkout } from "../git/checkouts.ts";
import { statusFromGit } from "../git/status.ts";
import type { CheckoutStatus } from "../git/status-entry.ts";
import { VERIFY_MS } from "./folder-events.ts";
import { WatchedCheckout } from "./watched-checkout.ts";

const MOST_CHECKOUTS = 16;
/** For all checkouts together. */
const MOST_ENTRIES = 100_000;
const IDLE_MS = 15 * 60_000;
/** How long git alone is asked about a checkout that couldn't be watched. */
const RETRY_MS = 5 * 60_000;

interface Watch {
  checkout: WatchedCheckout;
  /** The end of the work that is queued for it. */
  queue: Promise<unknown>;
  used: number;
  entries: number;
  verifying?: NodeJS.Timeout;
  /** The error with which git timed out. */
  timeout?: Error;
}

const untrackedFoldersIn = ({ entries }: CheckoutStatus) =>
  entries.flatMap(({ path, code, folder }) => (folder && code === "??" ? path : [])).join("\0");

/** The checkouts that the daemon watches. One that it can't watch gets the same answers, from git alone. */
export class Watches {
  private readonly scratchFolder: string;
  private readonly log: (root: string, cause: string) => void;
  /** By root, with the most recently used last. */
  private readonly watches = new Map<string, Watch>();
  /** The checkouts that couldn't be watched, by root. */
  private readonly refused = new Map<string, { until: number; untrackedFolders?: string }>();

  /** `scratchFolder` is emptied. `log` is told why a checkout is no longer watched. */
  constructor(scratchFolder: string, log: (root: string, cause: string) => void) {
    this.scratchFolder = scratchFolder;
    this.log = log;
    attempt(() => rmSync(scratchFolder, { recursive: true, force: true }));
  }

  async status(checkout: Checkout, home: string): Promise<CheckoutStatus> {
    const { root } = checkout;
    for (const [each, { until }] of this.refused) if (until < performance.now()) this.refused.delete(each);
    // A checkout of the home folder is too large and too busy to watch.
    const isWatchable = !this.refused.has(root) && !isWithin(root, home) && !isWithin(root, this.scratchFolder);
    const watched = isWatchable ? await this.watchedStatus(checkout, home) : undefined;
    if (watched) return watched;
    const known = this.refused.get(root)?.untrackedFolders;
    // Listing each untracked file isn't tried again until the untracked folders are other ones.
    const abridged = known === undefined ? undefined : await statusFromGit(checkout, home, true);
    if (abridged && known === untrackedFoldersIn(abridged)) return abridged;
    return this.noteSize(root, await statusFromGit(checkout, home));
  }

  close(): void {
    for (const root of this.watches.keys()) this.drop(root);
  }

  private async watchedStatus(checkout: Checkout, home: string): Promise<CheckoutStatus | undefined> {
    const { root } = checkout;
    const known = this.watches.get(root);
    if (known && !known.checkout.isFor(checkout, home)) this.drop(root);
    const watch = this.watches.get(root) ?? {
      checkout: new WatchedCheckout(checkout, home, this.scratchFolder),
      queue: Promise.resolve(),
      used: 0,
      entries: 0,
    };
    watch.used = performance.now();
    this.watches.delete(root);
    this.watches.set(root, watch);
    const status = await this.update(root, watch);
    // Git would only time out again.
    if (watch.timeout) throw watch.timeout;
    this.trim();
    if (this.watches.get(root) === watch) this.afterAnswer(root, watch);
    return status;
  }

  /** Starts the work that the caller needn't wait for. */
  private afterAnswer(root: string, watch: Watch): void {
    setImmediate(async () => {
      if (await this.enqueue(root, watch, () => watch.checkout.watchNewFolders())) this.update(root, watch);
    });
    watch.verifying ??= setTimeout(() => {
      watch.verifying = undefined;
      this.update(root, watch, true);
    }, VERIFY_MS).unref();
  }

  private update(root: string, watch: Watch, everything = false): Promise<CheckoutStatus | undefined> {
    return this.enqueue(root, watch, async () => {
      const status = await watch.checkout.update({ everything });
      watch.entries = status.entries.length;
      return this.noteSize(root, status);
    });
  }

  private noteSize(root: string, status: CheckoutStatus): CheckoutStatus {
    if (status.abridged || status.entries.length > MOST_ENTRIES)
      this.refuse(
        root,
        "it has too many changed and untracked files",
        status.abridged ? untrackedFoldersIn(status) : undefined,
      );
    return status;
  }

  /** Gives undefined if the work fails, or if the watch has been dropped meanwhile. */
  private enqueue<Value>(root: string, watch: Watch, work: () => Promise<Value>): Promise<Value | undefined> {
    const result = watch.queue
      .then(() => (this.watches.get(root) === watch ? work() : undefined))
      .catch((error) => {
        if (error.killed) watch.timeout = error;
        this.refuse(root, messageOf(error));
        return undefined;
      });
    watch.queue = result.then(() => {});
    return result;
  }

  private refuse(root: string, cause: string, untrackedFolders?: string): void {
    this.refused.set(root, { until: performance.now() + RETRY_MS, untrackedFolders });
    this.log(root, cause);
    this.drop(root);
  }

  private trim(): void {
    const entries = () => [...this.watches.values()].reduce((sum, watch) => sum + watch.entries, 0);
    for (const [root, watch] of this.watches) {
      const isIdle = performance.now() - watch.used > IDLE_MS;
      if (isIdle || this.watches.size > MOST_CHECKOUTS || entries() > MOST_ENTRIES) this.drop(root);
    }
  }

  private drop(root: string): void {
    const watch = this.watches.get(root);
    if (!watch) return;
    this.watches.delete(root);
    clearTimeout(watch.verifying);
    watch.queue.then(() => watch.checkout.close());
  }
}
