import type { IncomingMessage } from "node:http";
import { RateLimiterMemory } from "rate-limiter-flexible";

/** Each is counted in one process's memory, from the first request of a period. */
export const RATES = {
  requests: { points: 3_000, duration: 10, what: "requests" },
  failures: { points: 100, duration: 10, what: "requests with a missing or wrong token" },
  events: { points: 1_000_000, duration: 300, what: "events" },
};

/** A server answers it with 429, and `headers`. */
export class TooMany extends Error {
  readonly headers: { "Retry-After": string };

  constructor({ points, duration, what }: typeof RATES.requests, milliseconds: number) {
    const seconds = Math.min(Math.ceil(milliseconds / 1000), duration);
    super(`More than ${points.toLocaleString("en")} ${what} in ${duration} s. Try again in ${seconds} s.`);
    this.headers = { "Retry-After": String(seconds) };
  }
}

export class Rate {
  private readonly rate: typeof RATES.requests;
  private readonly limiter: RateLimiterMemory;

  constructor(name: keyof typeof RATES) {
    this.rate = RATES[name];
    this.limiter = new RateLimiterMemory(this.rate);
  }

  /** Throws TooMany once the key has reached its limit. */
  async spend(key: string, points = 1): Promise<void> {
    const { consumedPoints, msBeforeNext } = await this.limiter.penalty(key, points);
    if (consumedPoints > this.rate.points) throw new TooMany(this.rate, msBeforeNext);
  }

  async isSpent(key: string): Promise<boolean> {
    return (await this.limiter.get(key))?.remainingPoints === 0;
  }
}

/** Never `X-Forwarded-For`, which a stranger can write. */
export const addressOf = ({ socket }: IncomingMessage) => socket.remoteAddress ?? "";
