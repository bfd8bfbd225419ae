import type { Action, Caller } from "../core/action.ts";
import { InputError } from "../core/errors.ts";
import { needsHistory } from "../core/evidence/expected-runs.ts";
import { type Decision, stops } from "../core/verdict/decide.ts";
import { type Spoken, spokenIn } from "../core/verdict/prompt-commands.ts";
import { reviewReminders } from "../features/lifecycle/reviews.ts";
import type { Briefer } from "../features/memory/briefer.ts";
import type { Answer, HookEvent } from "../hosts/host.ts";
import { hostOf } from "../hosts/index.ts";
import { hasInvariants } from "../project/guard/invariant-files.ts";
import { noticeOf, showProblem, untold } from "../project/notices.ts";
import type { Workspace } from "../project/project.ts";
import { unreadFiles } from "../project/unread-files.ts";
import { check } from "./check.ts";
import { describeOverride, explain } from "./describe.ts";
import { conclude } from "./evidence/evidence.ts";
import { identityOf, isRepeat } from "./identity.ts";
import { allowLast, grantOverride, revokeOverrides } from "./overrides/overrides.ts";
import { runStep } from "./time-limit.ts";
import { endTurn, inThisTurn, noteSequel } from "./turns.ts";

const MOST_REFUSALS = 2;
/** The host's own time passes between a command's end and our hook. */
const HOST_DELAY_MS = 250;
/** These write files that were there before, so what appears while they run isn't the session's own. */
const RESTORES = /\bgit\b.*\b(stash|checkout|restore|switch|reset|merge|rebase|pull|apply)\b/s;
/** A call that may have changed a remembered entry. The person hears of any other at the next prompt. */
const MAY_REMEMBER = /save|delete|memor|remember|forget/;

/** For a call whose repeats have been turned away already. */
const once = (caller: Caller): Caller => ({ ...caller, route: undefined });

function troubles(workspace: Workspace): string[] {
  return [...workspace.problems.map((problem) => showProblem(problem, workspace)), ...workspace.failures];
}

async function answerOf(
  workspace: Workspace,
  caller: Caller,
  decision: Decision,
  more: string[] = [],
): Promise<Answer> {
  const warnings = decision.violations
    .filter(({ response }) => response === "warn")
    .map((each) => `warning from ${each.constraint_id}: ${each.statement}`);
  const notice = noticeOf([...more, ...(await untold(workspace, caller, troubles(workspace)))]);
  return { verdict: decision.verdict, reason: explain(decision), notice, echo: noticeOf(warnings) };
}

const hasFinishRules = ({ constraints }: Workspace) =>
  constraints.some(({ when }) => when.some(({ finish }) => finish));

/** Remembers the files as the session found them. Compaction and resuming keep the first. */
async function keepBaseline(workspace: Workspace, session: string | undefined): Promise<void> {
  const { journal, project } = workspace;
  if (session === undefined || !hasFinishRules(workspace) || (await journal.last({ kind: "baseline", session })))
    return;
  const { snapshot } = await workspace.historyFor(session).state(project.root);
  await journal.append({ kind: "baseline", session, key: "", data: snapshot });
}

/** Loaded only when it is needed, which before a tool call it isn't. */
async function briefer(workspace: Workspace, caller: Caller): Promise<Briefer> {
  return new (await import("../features/memory/briefer.ts")).Briefer(workspace, caller);
}

async function start(workspace: Workspace, event: Extract<HookEvent, { kind: "start" }>): Promise<Answer> {
  const { runtime } = workspace;
  const { caller, occasion } = event;
  const brief = await briefer(workspace, caller);
  if (occasion === "compaction") return brief.keepOpening().then(() => ({ verdict: "pass" }));
  if (occasion !== "start") {
    const reason = await (occasion === "task" ? brief.task(caller.agent) : brief.recall(event.prompt ?? ""));
    return { verdict: "pass", reason, notice: noticeOf(await untold(workspace, caller, brief.notices)) };
  }
  await workspace.tolerate(runtime.existingStore().then((store) => store?.prune(runtime.now())));
  await workspace.tolerate(keepBaseline(workspace, caller.session));
  const unread = unreadFiles(workspace).map((problem) => showProblem(problem, workspace));
  const reminders = await untold(workspace, caller, reviewReminders(workspace));
  return {
    verdict: "pass",
    reason: await brief.opening(event.resumed),
    notice: noticeOf([...troubles(workspace), ...unread, ...brief.notices, ...reminders]),
  };
}

async function obey(workspace: Workspace, spoken: Spoken, { session, guest }: Caller): Promise<string> {
  if (guest) return "nothing was changed. Only the agent's owner can override a rule or allow an action.";
  try {
    if (spoken.kind === "allow")
      return `the person allows \`${await allowLast(workspace, session)}\` once. It can be retried, exactly as it was.`;
    if (spoken.kind === "revoke") {
      const constraint = workspace.find(spoken.id);
      await revokeOverrides(workspace, constraint);
      return `the person revoked the override of ${constraint.id}, which is enforced again.`;
    }
    return describeOverride(
      await grantOverride(workspace, workspace.find(spoken.id), spoken.reason, spoken.duration, session),
    );
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return `nothing was changed. ${error.message}`;
  }
}

async function prompt(
  workspace: Workspace,
  action: Extract<Action, { kind: "prompt" }>,
  caller: Caller,
): Promise<Answer> {
  const { session } = caller;
  const spoken = spokenIn(action.text);
  const said: string[] = [];
  if (spoken.length > 0 && (await isRepeat(workspace, action, caller)))
    return answerOf(workspace, caller, await check(workspace, action, caller, { record: false }));
  // What the person lets through now doesn't count against the turn that their prompt ends, but a grant for one turn is for the next.
  const forNextTurn = (each: Spoken) => each.kind === "override" && each.duration === "turn";
  for (const each of spoken.filter((one) => !forNextTurn(one))) said.push(await obey(workspace, each, caller));
  if (session !== undefined && (await workspace.tolerate(workspace.runtime.existingStore())))
    await workspace.tolerate(endTurn(workspace, session));
  for (const each of spoken.filter(forNextTurn)) said.push(await obey(workspace, each, caller));
  await workspace.tolerate(keepBaseline(workspace, session));
  const decision = await check(workspace, action, spoken.length > 0 ? once(caller) : caller);
  if (!stops(decision.verdict) && workspace.constraints.some(({ require }) => require?.did))
    await after(workspace, { kind: "after", action, caller, outcome: "ok" });
  const brief = await briefer(workspace, caller);
  const briefing = stops(decision.verdict) ? undefined : await brief.prompt(action.text);
  const answer = await answerOf(workspace, caller, decision, [
    ...said,
    ...(await untold(workspace, caller, brief.notices)),
  ]);
  return { ...answer, briefing, reason: [noticeOf(said), answer.reason].filter(Boolean).join("\n\n") || undefined };
}

async function somethingChanged(workspace: Workspace, { session, cwd }: Caller): Promise<boolean> {
  const { project, world } = workspace;
  const history = workspace.historyFor(session);
  const root = project.rootOf(world.disk.real(cwd)) ?? project.root;
  return (await runStep(() => history.changedInSession(root), 1_000).catch(() => undefined))?.length !== 0;
}

/** A finish is refused only when something changed, and only so many times in a row. */
async function finish(workspace: Workspace, caller: Caller): Promise<Answer> {
  const { journal } = workspace;
  const { session = "" } = caller;
  const hasRules = hasFinishRules(workspace);
  if (hasRules && (await isRepeat(workspace, { kind: "finish" }, caller))) return { verdict: "pass" };
  const judged = hasRules && (await somethingChanged(workspace, caller));
  const decision = judged ? await check(workspace, { kind: "finish" }, once(caller)) : undefined;
  const refuse = async () =>
    (await inThisTurn(workspace, session, "refusal")).length < MOST_REFUSALS &&
    journal.append({ kind: "refusal", session, data: {} });
  // If refusals can't be counted, there is none: it could never end.
  if (decision && stops(decision.verdict) && (await workspace.tolerate(refuse())))
    return answerOf(workspace, caller, decision);
  if (await workspace.tolerate(workspace.runtime.existingStore()))
    await workspace.tolerate(endTurn(workspace, session));
  const unmet = decision?.violations.filter(({ response }) => response !== "log") ?? [];
  const notices = unmet.map(
    ({ constraint_id, statement, evidence }) =>
      `the agent finished without keeping ${constraint_id}, "${statement}": ${evidence.observed}.`,
  );
  return { verdict: "pass", notice: noticeOf([...(await untold(workspace, caller, troubles(workspace))), ...notices]) };
}

async function after(
  workspace: Workspace,
  { action, caller, outcome, durationMs }: Extract<HookEvent, { kind: "after" }>,
): Promise<Answer> {
  const { journal, runtime } = workspace;
  const { session } = caller;
  const identify = async () => (await identityOf(action, caller)).call;
  const note = async () => {
    if (workspace.constraints.some(hasInvariants))
      await (await import("../features/invariants/session.ts")).noteStep(workspace, {
        kind: "after",
        action,
        caller,
        outcome,
      });
    if (action.kind === "shell" && durationMs !== undefined && !RESTORES.test(action.command.slice(0, 2000))) {
      await journal.append({
        kind: "command",
        session,
        key: caller.callId,
        data: { started: runtime.now() - durationMs - HOST_DELAY_MS },
      });
    }
    const started = workspace.constraints.some(({ require }) => needsHistory(require))
      ? await journal.last({ kind: "started", session, call: await identify() })
      : undefined;
    if (started) await conclude(workspace, started, outcome, session);
    if (session !== undefined && action.kind !== "prompt")
      await noteSequel(workspace, action, { ...caller, session }, identify);
  };
  await workspace.tolerate(note());
  const named = action.kind === "shell" ? action.command : action.kind === "call" ? action.tool : "";
  const mayWait = hostOf(caller).can.recallAt !== "prompt";
  const brief = action.kind !== "prompt" && (mayWait || MAY_REMEMBER.test(named)) && (await briefer(workspace, caller));
  const briefing = brief ? await brief.afterCall(action.kind === "shell" ? named : JSON.stringify(action)) : undefined;
  const notices = [...(brief ? brief.notices : []), ...(await untold(workspace, caller, [...workspace.failures]))];
  return { verdict: "pass", briefing, notice: noticeOf(notices) };
}

/** What the engine does at each event of an agent's session. */
export async function respond(workspace: Workspace, event: Exclude<HookEvent, { kind: "other" }>): Promise<Answer> {
  const { caller } = event;
  if (event.kind === "start") return start(workspace, event);
  if (event.kind === "after") return after(workspace, event);
  if (event.action.kind === "prompt") return prompt(workspace, event.action, caller);
  if (event.action.kind === "finish") return finish(workspace, caller);
  const answer = await answerOf(workspace, caller, await check(workspace, event.action, caller));
  if (event.delegate === undefined || stops(answer.verdict)) return answer;
  return { ...answer, briefing: await (await briefer(workspace, caller)).task(event.delegate) };
}
