import { existsSync } from "node:fs";
import { join } from "node:path";
import { DeferredWork } from "../core/deferred-work.ts";
import { messageOf } from "../core/errors.ts";
import type { Variables } from "../core/variables.ts";
import { RuleLoader } from "../rules/load/loader.ts";
import type { Store } from "../store/store.ts";
import { JUDGING } from "./environment.ts";

/** What outlives one call: the rule cache and the open store. */
export class Runtime {
  readonly stateFolder: string;
  readonly storeFile: string;
  readonly loader: RuleLoader;
  /** Other callers wait on this process, so slow work must be handed back to its caller. */
  readonly shared: boolean;
  readonly deferred: DeferredWork;
  readonly now: () => number;
  /** The environment in which a rule's tools run. */
  readonly variables: Variables;
  /** Called when the runtime is closed. */
  readonly onClose: (() => void)[] = [];
  private opening?: Promise<Store>;

  constructor(stateFolder: string, { shared = false, now = Date.now, variables = process.env as Variables } = {}) {
    this.stateFolder = stateFolder;
    this.storeFile = join(stateFolder, "history.db");
    this.loader = new RuleLoader(stateFolder);
    this.shared = shared;
    this.deferred = new DeferredWork(shared);
    this.now = now;
    this.variables = variables;
  }

  /** This process was started by a client that we run as a model. The daemon's variables aren't its callers'. */
  get insideJudge(): boolean {
    return !this.shared && Boolean(this.variables[JUDGING]);
  }

  /** Loading SQLite takes longer than a decision, so it happens only when there is something to store or look up. */
  async store(): Promise<Store> {
    this.opening ??= import("../store/clean-up.ts")
      .then(({ openCleaned }) => openCleaned(this.storeFile))
      .catch((error) => {
        this.opening = undefined;
        const hint = /I\/O|unable to open/.test(messageOf(error)) ? ". Is the disk full, or read-only?" : "";
        throw new Error(`the history at ${this.storeFile} can't be opened: ${messageOf(error)}${hint}`);
      });
    const { opening } = this;
    const store = await opening;
    if (store.isCurrent) return store;
    // Another call may be using the old one still, so it is left to the garbage collector.
    if (this.opening === opening) this.opening = undefined;
    return this.store();
  }

  /** Looking something up never creates the store. */
  async existingStore(): Promise<Store | undefined> {
    return this.opening || existsSync(this.storeFile) ? this.store() : undefined;
  }

  close(): void {
    for (const close of this.onClose) close();
    this.opening?.then(
      (store) => store.close(),
      () => {},
    );
    this.opening = undefined;
  }
}
