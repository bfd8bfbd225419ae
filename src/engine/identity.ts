import type { Action, Caller } from "../core/action.ts";
import { digestOf } from "./journal.ts";

export interface Identity {
  /** The same for the same action in the same place, whenever it is tried. */
  digest: string;
  /** The same for the events before and after one call. Without the host's id for the call, it is the digest. */
  call: string;
  /** The same only for one call delivered twice. */
  delivery: string;
}

/** A command may change directory, so the place is no part of `call`. */
export async function identityOf(action: Action, { cwd, callId }: Caller): Promise<Identity> {
  const what = await digestOf(JSON.stringify(action.kind === "shell" ? action.command : action));
  const call = await digestOf(`${callId}\n${what}`);
  return {
    digest: await digestOf(`${cwd}\n${what}`),
    call,
    delivery: callId === undefined ? (await import("node:crypto")).randomUUID() : call,
  };
}
