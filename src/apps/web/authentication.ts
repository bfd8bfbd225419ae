import type { IncomingMessage } from "node:http";
import { tokenOf } from "../http/access.ts";
import { addressOf, Rate } from "../http/rates.ts";
import type { Backend, Principal } from "./route.ts";

/** Says who is calling, and counts the call. A valid token has its own rate limit, which others' failed calls don't use up. */
export class Authenticator {
  private readonly backend: Backend;
  private readonly requests = new Rate("requests");
  private readonly failures = new Rate("failures");

  constructor(backend: Backend) {
    this.backend = backend;
  }

  async holder(request: IncomingMessage): Promise<Principal | undefined> {
    const token = tokenOf(request);
    return token ? this.backend.authenticate(token, await this.failures.isSpent(addressOf(request))) : undefined;
  }

  /** Throws TooMany. Where a route is public, a missing token is no failure. */
  async admit(request: IncomingMessage, isPublic = false): Promise<Principal | undefined> {
    const principal = await this.holder(request);
    if (principal) await this.requests.spend(tokenOf(request) ?? "");
    else await (isPublic ? this.requests : this.failures).spend(addressOf(request));
    return principal;
  }
}
