import type { Action, Caller } from "../core/action.ts";
import type { Analysis } from "../core/effect.ts";
import { warningsOf } from "../core/evidence/expected-runs.ts";
import type { Severity } from "../core/rule/constraint.ts";
import { type Decision, decide } from "../core/verdict/decide.ts";
import type { Finding } from "../core/verdict/judge.ts";
import { debug } from "../project/debug.ts";
import type { Project } from "../project/project.ts";
import { callContext } from "./call-context.ts";
import { evaluate } from "./evaluate.ts";
import { requestStatuses } from "./evidence/calls.ts";
import { begin } from "./evidence/evidence.ts";
import { type CallIdentity, identityOf } from "./identity.ts";
import { applyExemptions, type RuleOutcome, standingViolations, withWayOut } from "./overrides/exemptions.ts";
import { record, tracesOf } from "./record.ts";
import { handsOverWork, unrepaired } from "./unrepaired.ts";
import { notWaivedByTrailer, waiverNotes } from "./waivers.ts";

/** The `host` recorded for an advisory check. Such a check has no turns, so breakers don't count its violations. */
export const ADVISER = "mcp";

export interface CheckOptions {
  /** The lowest severity that is checked. Defaults to all. */
  severity?: Severity;
  /** False leaves no trace in the history or the log, and spends no override. */
  record?: boolean;
  /** True when an agent asks before acting. Violations are recorded, but spend no override and open no circuit. */
  advisory?: boolean;
  /** True lets the project's rules run their commands and ask a model, without `constraints trust`. */
  trust?: boolean;
  /** Milliseconds that those commands and the model may take together. Defaults to 20,000. */
  toolLimit?: number;
}

export interface Checked extends Decision {
  /** Rules that couldn't be fully checked. Absent when there are none. */
  problems?: string[];
}

async function withoutWaived(
  project: Project,
  findings: Finding[],
  analysis: Analysis,
  caller: Caller,
): Promise<Finding[]> {
  const standing: Finding[] = [];
  for (const finding of findings) {
    const { id, origin } = finding.constraint;
    const answers =
      origin === "pack" ? project.listeners.map((each) => each.waives?.(project, id, analysis, caller)) : [];
    if (!(await Promise.all(answers)).includes(true)) standing.push(finding);
  }
  return standing;
}

function decisionOf(outcomes: RuleOutcome[], checked: number, warnings: string[], waivers: string[]): Decision {
  const met = outcomes.flatMap(({ constraint, met = [], violation }) =>
    constraint && !violation ? met.map((requirement) => ({ constraint_id: constraint.id, requirement })) : [],
  );
  const overridden = outcomes.flatMap(({ violation, exemption }) =>
    violation && exemption ? { constraint_id: violation.constraint_id, reason: exemption.reason } : [],
  );
  const decision = decide(standingViolations(outcomes), checked);
  const notes = decision.verdict === "deny" ? waivers : [...waivers, ...warnings];
  return {
    ...decision,
    ...Object.fromEntries(Object.entries({ met, overridden, notes }).filter(([, list]) => list.length > 0)),
  };
}

/** Judges an action, applies the circuit breaker and the person's overrides, and records the result. */
export async function check(...call: Parameters<typeof checkWithAnalysis>): Promise<Checked> {
  return (await checkWithAnalysis(...call)).decision;
}

/** Also gives the action's effects, so that a listener needn't parse the command again. */
export async function checkWithAnalysis(
  project: Project,
  action: Action,
  caller: Caller,
  options: CheckOptions = {},
): Promise<{ decision: Checked; analysis: Analysis }> {
  const { history } = project;
  const { session, host } = caller;
  const { trust, toolLimit } = options;
  const context = callContext(project, { session, host, trust, toolLimit, limitEach: action.kind === "audit" });
  const recording = options.record !== false;
  const inputs = {
    ...context,
    severity: options.severity,
    worker: project.environment.worker,
  };
  const { analysis, findings, doubts, checked, expectedRuns } = await evaluate(action, caller, inputs);
  let outcomes: RuleOutcome[] = [
    ...(await withoutWaived(project, findings, analysis, caller)),
    ...(analysis.effects.some(handsOverWork) ? notWaivedByTrailer(await unrepaired(project, caller), analysis) : []),
    ...doubts.map((violation) => ({ violation })),
  ];
  const identity: CallIdentity | undefined =
    outcomes.length > 0 || (recording && expectedRuns)
      ? await identityOf(action, caller, recording ? project : undefined)
      : undefined;
  if (identity)
    outcomes =
      (await project.history.tolerate(
        applyExemptions(project, outcomes, caller, identity, recording && !options.advisory),
      )) ?? outcomes;
  const { verdict } = decide(standingViolations(outcomes), checked);
  debug("judged", {
    action: action.kind,
    host: caller.host,
    project: project.root,
    effects: analysis.effects.length,
    unresolved: analysis.unresolved.length,
    checked,
    verdict,
    violated: outcomes.flatMap(({ violation }) => violation?.constraint_id ?? []).join() || undefined,
  });
  if (recording && identity && options.advisory) {
    const standing = outcomes.filter(({ violation, exemption }) => violation && !exemption);
    await record(project, standing, { action, caller: { ...caller, host: ADVISER }, identity, verdict });
  }
  const { failures } = context.checks;
  const waivers = await waiverNotes(project, analysis, findings);
  const resultOf = (final: RuleOutcome[], shellReports = false): Checked => ({
    ...decisionOf(final, checked, expectedRuns ? warningsOf(expectedRuns, shellReports) : [], waivers),
    ...(failures.size > 0 && { problems: [...failures] }),
  });
  if (!recording || options.advisory) return { decision: resultOf(outcomes), analysis };

  for (const entry of tracesOf(analysis, project, caller, verdict)) await history.appendLater(entry);
  if (identity) await record(project, outcomes, { action, caller, identity, verdict });
  let requested = false;
  // A run is recorded as started only for a host, since no other caller reports how it ended.
  if (identity && expectedRuns && caller.host && verdict !== "deny") {
    requested = requestStatuses(project, caller, identity.call, expectedRuns);
    const start = async () =>
      history.append({
        kind: "started",
        session: caller.session,
        call: identity.call,
        key: caller.callId === undefined ? identity.delivery : undefined,
        data: { ...(await begin(project, inputs.history, expectedRuns)), requested },
      });
    await project.history.tolerate(start());
  }
  return { decision: resultOf(outcomes.map(withWayOut), requested), analysis };
}
