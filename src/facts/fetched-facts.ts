import { cached } from "../core/memo.ts";

/** Thrown by a fact that has to be fetched. The engine waits for it, then runs the same pure step again. */
export class Pending {
  readonly ready: Promise<unknown>;

  constructor(ready: Promise<unknown>) {
    this.ready = ready;
  }
}

/** Lets slow facts be read synchronously, so that the core needs no promises and the daemon never blocks on git. */
export class FetchedFacts {
  private readonly answers = new Map<string, unknown>();

  /** A fetch that fails gives `undefined`: a fact that can't be read. */
  get<Value>(key: string, fetch: () => Promise<Value | undefined>): Value | undefined {
    const keep = (value?: Value) => this.answers.set(key, value);
    const answer = cached(this.answers, key, () => new Pending(fetch().then(keep, () => keep())));
    if (answer instanceof Pending) throw answer;
    return answer as Value | undefined;
  }
}
