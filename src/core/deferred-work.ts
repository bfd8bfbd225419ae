type Work = () => Promise<unknown>;

/**
 * Record-keeping that the daemon does after it has replied, while the agent's tool runs. A crash in that millisecond
 * loses it, so it is never a stop, a run's result or a copy for undo.
 */
export class DeferredWork {
  private readonly waiting: Work[] = [];
  private running?: Promise<void>;
  private isDeferring: boolean;
  private readonly failures: unknown[] = [];

  constructor(isDeferring: boolean) {
    this.isDeferring = isDeferring;
  }

  /** Outside the daemon this does the work at once. So it does after a failure, which it then throws for a reply to report. */
  async add(work: Work): Promise<void> {
    if (this.isDeferring) this.waiting.push(work);
    else await work();
    if (this.failures.length > 0) throw this.failures.splice(0)[0];
  }

  /** Resolves once all that was added has been done, in order. */
  finish(): Promise<void> | undefined {
    if (this.waiting.length > 0) this.running ??= this.runAll();
    return this.running;
  }

  private async runAll(): Promise<void> {
    for (let work = this.waiting.shift(); work; work = this.waiting.shift())
      await work().catch((error) => {
        this.failures.push(error);
        this.isDeferring = false;
      });
    this.running = undefined;
  }
}
