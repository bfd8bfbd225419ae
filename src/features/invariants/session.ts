import { Unreadable } from "../../core/evidence/history.ts";
import type { CheckAnswer } from "../../core/match/context.ts";
import { excerpt } from "../../core/secrets/redact.ts";
import { callContext } from "../../enforce/call-context.ts";
import { evaluate } from "../../enforce/evaluate.ts";
import { identityOf } from "../../enforce/identity.ts";
import { stepOf } from "../../enforce/invariant-step.ts";
import type { HookEvent } from "../../hosts/host.ts";
import type { InvariantRequest } from "../../project/listener.ts";
import type { Project } from "../../project/project.ts";
import { inSandbox } from "./sandbox.ts";
import type { TimedStep } from "./timeline/session.ts";

/** For each check. An agent is waiting. */
const LIMIT_MS = 2_000;
const OUTCOMES = { ok: "passed", failed: "failed", background: "unknown", unknown: "unknown" } as const;

/** Adds a call that has ended to its session's history. One that is delivered twice is one step. */
export async function noteStep(project: Project, event: Extract<HookEvent, { kind: "after" }>): Promise<void> {
  const { action, caller, outcome } = event;
  const { session } = caller;
  if (session === undefined || action.kind === "prompt") return;
  const { analysis } = await evaluate(action, caller, { ...callContext(project, { session }), scopesFor: () => [] });
  // The ends of calls are numbered apart from their starts.
  const { delivery } = await identityOf({ kind: "call", tool: "", input: action }, caller, project);
  const data = stepOf(analysis, OUTCOMES[outcome], project);
  await project.history.append({ kind: "step", session, key: delivery, data });
}

/** Runs trusted invariants over the session so far, and then the step that is about to be taken. */
export async function checkSession(
  project: Project,
  { code: constraints, session, next, milliseconds }: InvariantRequest,
): Promise<CheckAnswer & { problems: string[] }> {
  const events = session === undefined ? [] : await project.history.events({ kind: "step", session });
  const steps: TimedStep[] = events.sort((a, b) => a.seq - b.seq).map(({ id, time, data }) => ({ id, time, data }));
  steps.push({ time: project.runtime.now(), data: next });
  const job = { history: { name: "the session", steps }, constraints, limit: LIMIT_MS, brief: true };
  const { invariants, problems } = await inSandbox("verify", job, 0, milliseconds);
  const troubles = problems.map((each) => ({ ...each, text: excerpt(`${each.instance}: ${each.detail}`, 400) }));
  const crash = troubles.find(({ severity }) => severity === "error");
  const broken = invariants.flatMap(({ statement, folded: [worst] }) =>
    worst?.first.severity === "error" ? [statement, worst.first.message].filter(Boolean).join(": ") : [],
  );
  if (crash && broken.length === 0) throw new Unreadable(crash.text);
  // A session may not have touched the file or the command that a check reads, so an unknown one says nothing.
  const told = troubles.filter(({ type }) => !type.endsWith(".unknown")).map(({ text }) => text);
  return { ok: broken.length === 0, detail: excerpt(broken.join("; "), 600), problems: told };
}
