import type { Action, Caller } from "../core/action.ts";
import { digestOf } from "../project/history.ts";
import type { Project } from "../project/project.ts";

export interface CallIdentity {
  /** The same for the same action in the same place, whenever it is tried. */
  digest: string;
  /** The same for the events before and after one call. Without the host's id for the call, it is the digest. */
  call: string;
  /** The same only for one call delivered twice. */
  delivery: string;
}

/**
 * How far apart two deliveries of one call can be: one hook may use all of its time before the host starts the next.
 */
const DUPLICATE_WITHIN_MS = 30_000;

/**
 * Numbers the calls of an action in a session, for hosts that give calls no id. A delivery belongs to the latest call,
 * unless that one is old or has come by the same route already. Two hooks that run at once get the same number.
 */
async function nthCall({ history, runtime }: Project, digest: string, { session, route }: Caller): Promise<number> {
  const claim = (nth: number) =>
    history.append({ kind: "delivery", session, actionDigest: digest, key: `${nth} ${route}`, data: { nth } });
  const recent = await history.events({ kind: "delivery", session, actionDigest: digest, limit: 5 });
  const latest = recent.toSorted((a, b) => b.data.nth - a.data.nth)[0];
  if (latest && runtime.now() - latest.time < DUPLICATE_WITHIN_MS && (await claim(latest.data.nth)))
    return latest.data.nth;
  let nth = (latest?.data.nth ?? 0) + 1;
  while (!(await claim(nth))) nth++;
  return nth;
}

async function deliveryOf(digest: string, caller: Caller, project?: Project): Promise<string> {
  const isRouted = caller.route !== undefined && caller.session !== undefined;
  const nth = isRouted ? await project?.history.tolerate(nthCall(project, digest, caller)) : undefined;
  return nth === undefined ? (await import("node:crypto")).randomUUID() : `${caller.session} ${digest} ${nth}`;
}

/** `call` ignores the folder, because a command may change it. If `project` is given, the delivery is recorded. */
export async function identityOf(action: Action, caller: Caller, project?: Project): Promise<CallIdentity> {
  const { cwd, callId } = caller;
  const what = await digestOf(JSON.stringify(action.kind === "shell" ? action.command : action));
  const call = await digestOf(`${callId}\n${what}`);
  const digest = await digestOf(`${cwd}\n${what}`);
  return { digest, call, delivery: callId === undefined ? await deliveryOf(digest, caller, project) : call };
}

/** Whether another of our hooks has already received this call, and will answer it. */
export async function isRepeat(project: Project, action: Action, caller: Caller): Promise<boolean> {
  const { delivery } = await identityOf(action, caller, project);
  const entry = { kind: "delivery" as const, session: caller.session, key: delivery, data: { nth: 0 } };
  return (await project.history.tolerate(project.history.append(entry))) === false;
}

/** Whether another of our hooks has given the agent this text for the same event. */
export async function isDuplicateDelivery(
  { history }: Project,
  { session, route }: Caller,
  text: string,
): Promise<boolean> {
  const claim = (key: string) => history.append({ kind: "delivery", session, key, data: { nth: 0 } });
  const isNewHere = await claim(`${route} ${text}`);
  return !(await claim(text)) && isNewHere;
}
