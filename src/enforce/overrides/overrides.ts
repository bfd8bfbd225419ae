import { InputError, messageOf } from "../../core/errors.ts";
import type { StoredEvent } from "../../core/events/events.ts";
import { waiverLineFor } from "../../core/exempt/waivers.ts";
import type { Constraint } from "../../core/rule/constraint.ts";
import { conceal } from "../../core/secrets/conceal.ts";
import { excerpt } from "../../core/secrets/redact.ts";
import { DAY } from "../../core/time.ts";
import { type Duration, parseDuration } from "../../core/verdict/prompt-commands.ts";
import { privacyMark } from "../../project/private-rules.ts";
import type { Project } from "../../project/project.ts";
import { logLine } from "../blocked-log.ts";
import type { CallIdentity } from "../identity.ts";

export interface Override {
  constraint_id: string;
  reason: string;
  duration: Duration;
  /** The agent session that it is for, if it is for one and that one is known. */
  session?: string;
  expires: string;
  /** When it is granted: the line that would also get the change past the git hook and CI. */
  waiver?: string;
}

/** A person's permission for an action to go through: an override, or `ce allow`. */
export interface Exemption {
  reason: string;
  /** Uses it up, or claims it for the session. False if another caller was first. */
  take(): Promise<boolean>;
}

function overrideOf({ rule = "", session, time, data: { reason, duration } }: StoredEvent<"override">): Override {
  const expires = new Date(time + (typeof duration === "number" ? duration : DAY)).toISOString();
  return { constraint_id: rule, reason, duration, session, expires };
}

/** An exemption needs an audit entry. If that can't be stored, tell the person what else they can do. */
function unrecorded(error: unknown): never {
  if (error instanceof InputError) throw error;
  throw new InputError(
    `It can't be recorded (${messageOf(error)}). Try again once that is mended. Until then, do the action yourself, or edit the rule.`,
  );
}

/** What a person was answering when they gave an override. It holds for no other session. */
interface OverrideTarget {
  /** The session in whose prompt they typed it. One for a length of time still holds for all sessions. */
  session?: string;
  /** The id of a recorded violation. An override for one action is then for the action that was stopped. */
  stop?: string;
}

async function scopeOf(
  { history, runtime }: Project,
  rule: string,
  duration: Duration,
  { session, stop }: OverrideTarget,
): Promise<{ session?: string; digest?: string }> {
  if (stop !== undefined) {
    const event = await history.last({ kind: "violation", rule, id: stop });
    if (!event) throw new InputError(`${rule} has no stop "${stop}" in this project.`);
    if (event.session === undefined && (duration === "session" || duration === "turn"))
      throw new InputError("That stop came from no agent session. Override it once, or for a time such as 30m.");
    // An agent words its closing message anew each time, so no two finishes are the same action.
    const isForAction = duration === "once" && event.data.offence?.kind !== "finish";
    return { session: event.session, digest: isForAction ? event.data.digest : undefined };
  }
  if (typeof duration === "number") return {};
  if (session !== undefined || duration === "once") return { session };
  const stops = await history.events({
    kind: "violation",
    rule,
    since: runtime.now() - DAY,
    limit: 100,
    asStored: true,
  });
  return { session: stops.find((event) => event.session !== undefined && event.data.host !== undefined)?.session };
}

export const grantOverride: typeof grant = (...given) => grant(...given).catch(unrecorded);

/** `ce allow`: the action that this session was last asked about may go through once. */
export const allowLast: typeof allow = (...given) => allow(...given).catch(unrecorded);

async function grant(
  project: Project,
  constraint: Constraint,
  why: string,
  typed?: string,
  target: OverrideTarget = {},
): Promise<Override> {
  const { history, runtime } = project;
  if (why.trim() === "")
    throw new InputError(
      `An override needs a reason, for the audit trail. For example: override ${constraint.id} "emergency hotfix"`,
    );
  if (constraint.state === "draft" || constraint.state === "retired")
    throw new InputError(
      `${constraint.id} is ${constraint.state === "draft" ? "a draft" : "retired"}, so it stops nothing.`,
    );
  const asked = parseDuration(typed);
  const duration = constraint.pack === "guard" ? "once" : asked;
  const { session, digest } = await scopeOf(project, constraint.id, duration, target);
  const data = {
    reason: conceal(excerpt(why, 500)),
    duration,
    by: project.person,
    digest,
    ...privacyMark(project, constraint),
  };
  const event = {
    kind: "override" as const,
    rule: constraint.id,
    time: runtime.now(),
    data,
    session,
  };
  await history.append(event);
  const override = overrideOf({ ...event, id: "", seq: 0, repository: "" });
  logLine(project, { event: "override", ...override, by: data.by });
  return { ...override, waiver: waiverLineFor(constraint, data.reason) };
}

const REVOKED = "override revoked";

/** Ends a rule's overrides at once, and returns them. */
export async function revokeOverrides(project: Project, constraint: Constraint, why = ""): Promise<Override[]> {
  const { id } = constraint;
  const revoked = await unspent(project, id);
  if (revoked.length === 0) throw new InputError(`${id} has no override in force.`);
  const reason = excerpt(why, 500) || undefined;
  await project.history.audited(id, reason, () => [REVOKED, undefined]);
  for (const override of revoked) {
    const data = { override: override.id, reason: reason ?? "", ...privacyMark(project, constraint) };
    await project.history.append({ kind: "revoked", rule: id, data });
  }
  logLine(project, { event: "revoke", constraint_id: id, reason, by: project.person });
  return revoked.map(overrideOf);
}

/** The overrides that haven't run out, each with who has taken it. Revoking or retiring cancels those before. */
async function standing({ history, runtime }: Project, rule?: string) {
  const now = runtime.now();
  const found: { event: StoredEvent<"override">; takenBy?: string }[] = [];
  for (const event of await history.events({ kind: "override", rule, since: now - DAY })) {
    const { session, seq, time, data } = event;
    const expires = Date.parse(overrideOf(event).expires);
    if (time > now + 60_000 || expires <= now) continue;
    // The clock may have been set back since it ran out.
    const later = { since: expires, after: seq };
    if ((await history.last({ kind: "turn", ...later })) ?? (await history.last({ kind: "violation", ...later })))
      continue;
    if (data.duration === "turn" && (await history.last({ kind: "turn", session, after: seq }))) continue;
    if (
      (await history.events({ kind: "change", rule: event.rule, after: seq })).some(
        (change) => change.data.what.endsWith("retired") || change.data.what === REVOKED,
      )
    )
      continue;
    found.push({ event, takenBy: (await history.keyed("taken", event.id))?.data.by });
  }
  return found;
}

async function unspent(project: Project, rule?: string): Promise<StoredEvent<"override">[]> {
  return (await standing(project, rule))
    .filter(({ event, takenBy }) => event.data.duration !== "once" || takenBy === undefined)
    .map(({ event, takenBy }) => ({ ...event, session: event.session ?? takenBy }));
}

export async function activeOverrides(project: Project): Promise<Override[]> {
  return (await unspent(project)).map(overrideOf);
}

/** The store accepts one `taken` event for each grant. A call that is delivered twice takes the grant once. */
function taking({ history }: Project, grant: string, by: string): Exemption["take"] {
  return async () =>
    (await history.append({ kind: "taken", key: grant, data: { by } })) ||
    (await history.keyed("taken", grant))?.data.by === by;
}

/** Finds an override for this call. A lasting one is preferred to one that the call would use up. */
export async function overrideFor(
  project: Project,
  rule: string,
  session: string | undefined,
  { delivery: call, digest }: Pick<CallIdentity, "delivery" | "digest">,
): Promise<Exemption | undefined> {
  let once: Exemption | undefined;
  for (const { event, takenBy } of await standing(project, rule)) {
    const { reason, duration } = event.data;
    const isForAnotherSession = session !== undefined && (event.session ?? session) !== session;
    if (isForAnotherSession || (event.data.digest ?? digest) !== digest) continue;
    const owner = event.session ?? takenBy;
    if (duration === "once") {
      if (takenBy === undefined || takenBy === call) once = { reason, take: taking(project, event.id, call) };
    } else if (typeof duration === "number" || session === undefined || owner === session)
      return { reason, take: async () => true };
    else if (owner === undefined) return { reason, take: taking(project, event.id, session) };
  }
  return once;
}

async function allow(project: Project, session: string | undefined): Promise<string> {
  const { history } = project;
  const recent = await history.events({
    kind: "violation",
    session,
    since: project.runtime.now() - DAY,
    limit: 100,
    asStored: true,
  });
  const asked = recent.find(({ data }) => data.verdict === "ask" || data.verdict === "deny");
  const hasRun =
    asked && (await history.last({ kind: "consented", session, after: asked.seq }))?.data.call === asked.data.call;
  if (!asked?.data.digest || hasRun) throw new InputError("No action is waiting to be allowed in this session.");
  const { action, digest, verdict } = asked.data;
  const denial = recent.find(({ data }) => data.digest === digest && data.response === "deny");
  if (verdict === "deny")
    throw new InputError(
      `\`${action}\` was denied, not asked about. To let it through, type: ce override ${denial?.rule} REASON`,
    );
  await history.append({ kind: "allowance", session, key: asked.id, data: { digest, action } });
  logLine(project, { event: "allow", action, constraint_id: asked.rule, session, by: project.person });
  return action;
}

export async function allowanceFor(
  project: Project,
  session: string,
  digest: string,
  call: string,
): Promise<Exemption | undefined> {
  const { history, runtime } = project;
  for (const { id, data } of await history.events({ kind: "allowance", session, since: runtime.now() - DAY })) {
    const takenBy = data.digest === digest ? ((await history.keyed("taken", id))?.data.by ?? call) : undefined;
    if (takenBy === call) return { reason: "ce allow", take: taking(project, id, call) };
  }
  return undefined;
}
