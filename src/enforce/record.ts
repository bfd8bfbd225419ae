import type { Action, Caller } from "../core/action.ts";
import { type Analysis, isFileEffect, type Unresolved } from "../core/effect.ts";
import { nameKey } from "../core/integrity/name-key.ts";
import { testsWrittenBy } from "../core/integrity/weakening.ts";
import { excerpt, redact } from "../core/secrets/redact.ts";
import { stops, type Verdict } from "../core/verdict/verdict.ts";
import type { HistoryEntry } from "../project/history.ts";
import { privacyMark } from "../project/private-rules.ts";
import type { Project } from "../project/project.ts";
import { logLine } from "./blocked-log.ts";
import { describeAction } from "./describe.ts";
import type { CallIdentity } from "./identity.ts";
import { circuitOf, hasBreaker } from "./overrides/circuits.ts";
import type { RuleOutcome } from "./overrides/exemptions.ts";

const MOST_PATHS = 500;

/** What an action leaves in the history even if no rule is about it. */
export function tracesOf(
  { effects, unresolved, withTasks }: Analysis,
  project: Project,
  { session }: Caller,
  verdict: Verdict,
): HistoryEntry[] {
  const { world, root } = project;
  const isNew = ({ source }: Unresolved) => !unresolved.some((each) => each.source === source);
  const inTasks = withTasks?.unresolved.filter((each) => each.kind === "program" && isNew(each)) ?? [];
  const parts = [...unresolved, ...inTasks].slice(0, 10).map(({ kind, source }) => ({ kind, source: excerpt(source) }));
  // These paths later distinguish the session's scratch files from the person's work. A moved file doesn't count as
  // new.
  const files =
    session === undefined || verdict === "deny"
      ? []
      : effects
          .filter(isFileEffect)
          .filter(({ incidental }) => !incidental)
          .slice(0, MOST_PATHS);
  const exists = (path: string) => world.disk.kind(path) !== undefined;
  const created = files
    .filter(({ kind, moved, path }) => kind === "create" && !moved && !exists(path))
    .map(({ path }) => redact(path));
  const rewritten = files
    .filter(({ kind, via, path }) => kind === "edit" && via && exists(path))
    .map(({ path }) => redact(path));
  const tests = testsWrittenBy(files, project.facts(), root).map(({ path, names }) => ({
    kind: "wrote-tests" as const,
    session,
    data: { path: redact(path), names: names.map(nameKey) },
  }));
  return [
    ...tests,
    ...(parts.length > 0 ? [{ kind: "unresolved" as const, session, data: { parts } }] : []),
    ...(created.length + rewritten.length > 0
      ? [{ kind: "files" as const, session, data: { created, rewritten } }]
      : []),
  ];
}

export interface Judged {
  action: Action;
  caller: Caller;
  identity: CallIdentity;
  verdict: Verdict;
}

async function recordViolation(
  project: Project,
  outcome: RuleOutcome,
  { action, caller, identity, verdict }: Judged,
): Promise<void> {
  const { violation, constraint, exemption, held, path } = outcome;
  if (!violation) return;
  const { history } = project;
  const { host, agent, session } = caller;
  const { constraint_id, statement, severity, response, evidence } = violation;
  const entry = { session, rule: constraint_id, key: identity.delivery };
  const described = describeAction(action);
  const mark = privacyMark(project, constraint);
  /** False for a repeat. The log is a second record, so its line is written even when the store can't be. */
  const keep = async (event: HistoryEntry, line?: object) => {
    let unwritten = line && { ...line, host, session };
    const log = () => {
      if (unwritten) logLine(project, unwritten);
      unwritten = undefined;
    };
    const isNew = await project.history.tolerate(history.append(event, line && log));
    outcome.unrecorded = isNew === undefined;
    if (outcome.unrecorded) log();
    return isNew !== false;
  };
  if (exemption) {
    const { reason } = exemption;
    if (verdict !== "deny")
      await keep(
        { ...entry, kind: "overridden", data: { action: described, reason, call: identity.call, ...mark } },
        { event: "overridden", action: described, constraint_id, reason },
      );
    return;
  }
  const countable = constraint !== undefined && hasBreaker(constraint) && !held;
  const data = {
    ...violation,
    ...mark,
    action: described,
    verdict,
    host,
    agent,
    call: identity.call,
    digest: identity.digest,
    path: path && redact(path),
    countable: countable && host !== undefined,
  };
  // The key includes the rule's text, so that a project's rule doesn't hide an organisation's rule with the same id.
  const key = JSON.stringify([entry.key, statement, severity, constraint?.response]);
  const { observed } = evidence;
  const line = { event: "blocked", action: described, constraint_id, reason: statement, severity, response, observed };
  if (!(await keep({ ...entry, key, kind: "violation", data }, stops(response) ? line : undefined))) return;
  // An agent has until the end of its turn to put a violation right. A check has no turn.
  if (!countable || host !== undefined) return;
  await project.history.tolerate(history.append({ ...entry, kind: "breaker", data: { step: "check" } }));
  outcome.circuit = await project.history.tolerate(circuitOf(project, constraint));
}

/** Stores what was found. A failure here is told to the person, and never changes a verdict. */
export async function record(project: Project, outcomes: RuleOutcome[], judged: Judged): Promise<void> {
  const { history } = project;
  for (const outcome of outcomes) {
    await recordViolation(project, outcome, judged);
    const { constraint, violation, circuit } = outcome;
    if (violation || !constraint || stops(judged.verdict)) continue;
    const entry = { session: judged.caller.session, rule: constraint.id, key: judged.identity.delivery };
    await project.history.tolerate(history.append({ ...entry, kind: "kept", data: {} }));
    if (circuit?.state === "HALF-OPEN")
      await project.history.tolerate(history.append({ ...entry, kind: "breaker", data: { step: "compliant" } }));
  }
}
