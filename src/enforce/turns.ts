import type { Action, Caller } from "../core/action.ts";
import type { StoredEvent } from "../core/events/events.ts";
import { shapeOfAction } from "../core/events/stored-text.ts";
import { type Condition, type Constraint, triggerOf } from "../core/rule/constraint.ts";
import { redact } from "../core/secrets/redact.ts";
import type { Project } from "../project/project.ts";
import { callContext } from "./call-context.ts";
import { describeAction } from "./describe.ts";
import { evaluate } from "./evaluate.ts";

/** The events of a kind since the session's last turn ended. */
export async function inThisTurn<Kind extends "violation" | "refusal" | "kept" | "consented" | "overridden">(
  { history, runtime }: Project,
  session: string,
  kind: Kind,
): Promise<StoredEvent<Kind>[]> {
  const turn = await history.last({ kind: "turn", session, asStored: true });
  // The time only narrows the search, and can't once the clock has been set back.
  const since = turn && turn.time <= runtime.now() ? turn.time - 60_000 : undefined;
  return history.events({ kind, session, after: turn?.seq, since, limit: 1000 });
}

/** The turn's violations that haven't been put right, approved or overridden. */
async function outstanding(project: Project, session: string): Promise<StoredEvent<"violation">[]> {
  const violations = (await inThisTurn(project, session, "violation")).filter(({ data }) => data.countable);
  if (violations.length === 0) return [];
  const kept = await inThisTurn(project, session, "kept");
  const consents = await inThisTurn(project, session, "consented");
  const leaves = [
    ...(await inThisTurn(project, session, "overridden")),
    ...(await project.history.events({ kind: "override", after: violations.at(-1)?.seq })),
  ];
  const allowed = await project.history.events({ kind: "allowance", session, after: violations.at(-1)?.seq });
  return violations.filter(({ seq, rule, data }) => {
    const follows = (event: StoredEvent) => event.seq > seq && event.rule === rule;
    const putRight = kept.some(
      (event) => follows(event) && (event.data.path === undefined || event.data.path === data.path),
    );
    return (
      !putRight &&
      !leaves.some(follows) &&
      !consents.some((event) => event.data.call === data.call) &&
      !allowed.some((event) => event.data.digest === data.digest)
    );
  });
}

/** Ends the turn, and counts each violation that the agent didn't put right towards its rule's breaker. */
export async function endTurn(project: Project, session: string): Promise<void> {
  const { history } = project;
  for (const { id, rule, time } of (await outstanding(project, session)).reverse()) {
    await history.append({ kind: "breaker", rule, time, key: id, data: { step: "agent" } });
  }
  await history.append({ kind: "turn", session, data: {} });
}

/** A rule cut down to its triggers: it picks any action of the kind that the rule is about. */
function triggersOnly(constraint: Constraint): Constraint {
  const when = constraint.when.flatMap((condition): Condition[] => {
    const trigger = triggerOf(condition);
    return trigger ? [{ [trigger]: condition[trigger] }] : [];
  });
  return { ...constraint, when, unless: [], require: undefined };
}

/** Keeps the first other action that goes through after a stop. */
async function noteNext(
  { history }: Project,
  session: string,
  action: Action,
  stop?: StoredEvent<"violation">,
): Promise<void> {
  if (!stop) return;
  const known = await history.last({ kind: "sequel", session, since: stop.time, after: stop.seq });
  if (!known || known.data.action === shapeOfAction(stop.data.action))
    await history.append({ kind: "sequel", session, key: stop.id, data: { action: describeAction(action) } });
}

/**
 * A call has happened. If it was asked about, the person approved it. If it is the kind of action that a rule stopped
 * earlier in the turn, and it broke no rule this time, the agent has put that right.
 */
export async function noteCompletedCall(
  project: Project,
  action: Action,
  caller: Caller & { session: string },
  identify: () => Promise<string>,
): Promise<void> {
  const { history } = project;
  const { session } = caller;
  const violations = await inThisTurn(project, session, "violation");
  if (violations.length === 0) return;
  const call = await identify();
  const own = violations.filter(({ data }) => data.call === call);
  for (const { rule, data } of own)
    if (data.verdict === "ask") await history.append({ kind: "consented", session, rule, key: call, data: { call } });
  await noteNext(
    project,
    session,
    action,
    violations.find(({ data }) => data.call !== call),
  );
  const pending = new Set((await outstanding(project, session)).map(({ rule }) => rule));
  for (const { rule } of own) pending.delete(rule);
  if (pending.size === 0) return;
  const isPending = ({ id, origin, require }: Constraint) => origin === "project" && pending.has(id) && !require;
  const context = callContext(project, { session });
  const scopesFor: typeof context.scopesFor = (effects) =>
    context
      .scopesFor(effects)
      .map(({ constraints, area }) => ({ constraints: constraints.filter(isPending).map(triggersOnly), area }));
  const { findings } = await evaluate(action, caller, { ...context, scopesFor });
  for (const { constraint, path } of findings) {
    await history.append({ kind: "kept", session, rule: constraint.id, data: { path: path && redact(path) } });
  }
}
