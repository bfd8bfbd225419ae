import type { Action, Caller } from "../core/action.ts";
import { type Prospects, warningsOf } from "../core/evidence/expected-runs.ts";
import type { Severity } from "../core/rule/constraint.ts";
import { type Decision, decide } from "../core/verdict/decide.ts";
import { debug } from "../project/debug.ts";
import type { Workspace } from "../project/project.ts";
import { evaluate } from "./evaluate.ts";
import { begin } from "./evidence/evidence.ts";
import { type Identity, identityOf } from "./identity.ts";
import { govern, type Ruling, standingViolations, withWayOut } from "./overrides/exemptions.ts";
import { record, tracesOf } from "./record.ts";

/** The `host` of what an advisory check records. It has no turns, so no breaker counts its violations. */
export const ADVISER = "mcp";

export interface CheckOptions {
  /** The lowest severity that is checked. Defaults to all. */
  severity?: Severity;
  /** False leaves no trace in the history or the log, and spends no override. */
  record?: boolean;
  /** True is an agent asking beforehand: its violations are kept, but spend no override and open no circuit. */
  advisory?: boolean;
  /** True lets the project's rules run their commands and ask a model, without `constraints trust`. */
  trust?: boolean;
}

function decisionOf(rulings: Ruling[], checked: number, prospects: Prospects | undefined): Decision {
  const met = rulings.flatMap(({ constraint, met = [], violation }) =>
    constraint && !violation ? met.map((requirement) => ({ constraint_id: constraint.id, requirement })) : [],
  );
  const overridden = rulings.flatMap(({ violation, leave }) =>
    violation && leave ? { constraint_id: violation.constraint_id, reason: leave.reason } : [],
  );
  const decision = decide(standingViolations(rulings), checked);
  const notes = prospects && decision.verdict !== "deny" ? warningsOf(prospects) : [];
  return {
    ...decision,
    ...Object.fromEntries(Object.entries({ met, overridden, notes }).filter(([, list]) => list.length > 0)),
  };
}

/** Judges an action, lets the breaker and the person's overrides have their say, and records what is worth keeping. */
export async function check(
  workspace: Workspace,
  action: Action,
  caller: Caller,
  options: CheckOptions = {},
): Promise<Decision> {
  const { journal } = workspace;
  workspace.trustsAll = options.trust === true;
  workspace.checks.begin(action, caller);
  const recording = options.record !== false;
  const inputs = {
    ...workspace.evaluationInputs(caller.session),
    severity: options.severity,
    worker: workspace.environment.worker,
  };
  const { analysis, findings, doubts, checked, prospects } = await evaluate(action, caller, inputs);
  let rulings: Ruling[] = [...findings, ...doubts.map((violation) => ({ violation }))];
  const identity: Identity | undefined =
    rulings.length > 0 || (recording && prospects)
      ? await identityOf(action, caller, recording ? workspace : undefined)
      : undefined;
  if (identity)
    rulings =
      (await workspace.tolerate(govern(workspace, rulings, caller, identity, recording && !options.advisory))) ??
      rulings;
  const { verdict } = decide(standingViolations(rulings), checked);
  debug("judged", {
    action: action.kind,
    host: caller.host,
    project: workspace.project.root,
    effects: analysis.effects.length,
    unresolved: analysis.unresolved.length,
    checked,
    verdict,
    violated: rulings.flatMap(({ violation }) => violation?.constraint_id ?? []).join() || undefined,
  });
  if (recording && identity && options.advisory) {
    const standing = rulings.filter(({ violation, leave }) => violation && !leave);
    await record(workspace, standing, { action, caller: { ...caller, host: ADVISER }, identity, verdict });
  }
  if (!recording || options.advisory) return decisionOf(rulings, checked, prospects);

  for (const entry of tracesOf(analysis, workspace, caller, verdict)) await workspace.tolerate(journal.append(entry));
  if (identity) await record(workspace, rulings, { action, caller, identity, verdict });
  // Only a host will say how the action ended.
  if (identity && prospects && caller.host && verdict !== "deny") {
    const start = async () =>
      journal.append({
        kind: "started",
        session: caller.session,
        call: identity.call,
        key: caller.callId === undefined ? identity.delivery : undefined,
        data: await begin(inputs.history, prospects),
      });
    await workspace.tolerate(start());
  }
  return decisionOf(rulings.map(withWayOut), checked, prospects);
}
