import type { Action, Caller } from "../core/action.ts";
import type { Analysis } from "../core/effect.ts";
import { InputError } from "../core/errors.ts";
import { needsHistory } from "../core/evidence/expected-runs.ts";
import { followsTests } from "../core/integrity/test-claims.ts";
import { memoList } from "../core/memo.ts";
import type { Constraint } from "../core/rule/constraint.ts";
import { type PromptCommand, promptCommandsIn } from "../core/verdict/prompt-commands.ts";
import { stops } from "../core/verdict/verdict.ts";
import { reflogPosition } from "../facts/git/commits.ts";
import type { Answer, HookEvent } from "../hosts/host.ts";
import { noticeOf, notYetTold, showProblem } from "../project/notices.ts";
import type { Project } from "../project/project.ts";
import { sessionFacts } from "../project/session-facts.ts";
import { unreadFiles } from "../project/unread-files.ts";
import { type Checked, check, checkWithAnalysis } from "./check.ts";
import { noteAnswer, startOfCommand } from "./command-starts.ts";
import { describeOverride, explain } from "./describe.ts";
import { concludeBackgroundCalls, concludeCall } from "./evidence/calls.ts";
import { StatusReports } from "./evidence/status-reports.ts";
import { identityOf, isRepeat } from "./identity.ts";
import { allowLast, grantOverride, revokeOverrides } from "./overrides/overrides.ts";
import { runStep } from "./time-limit.ts";
import { endTurn, inThisTurn, noteCompletedCall } from "./turns.ts";
import { unrepaired } from "./unrepaired.ts";

const MOST_REFUSALS = 2;
/** These write files that were there before, so what appears while they run isn't the session's own. */
const RESTORES = /\bgit\b.*\b(stash|checkout|restore|switch|reset|merge|rebase|pull|apply)\b/s;
/** Turns off the check for duplicate deliveries, for a call that has already had it. */
const once = (caller: Caller): Caller => ({ ...caller, route: undefined });

function troubles(project: Project, decision?: Checked): string[] {
  return [...project.rules.problems.map((problem) => showProblem(problem, project)), ...(decision?.problems ?? [])];
}

async function answerOf(project: Project, caller: Caller, decision: Checked, more: string[] = []): Promise<Answer> {
  const warnings = decision.violations
    .filter(({ response }) => response === "warn")
    .map((each) => `warning from ${each.constraint_id}: ${each.statement}`);
  const notice = noticeOf([...more, ...(await notYetTold(project, caller, troubles(project, decision)))]);
  return { verdict: decision.verdict, reason: explain(decision), notice, echo: noticeOf(warnings) };
}

/** The packs' rules don't count, since they need no record of the files as the session found them. */
const hasFinishRules = (project: Project) =>
  project.rules.constraints.some(({ when, pack }) => !pack && when.some(({ finish }) => finish));

/** Remembers the files as the session found them. Compaction and resuming keep the first. */
async function keepBaseline(project: Project, session: string | undefined): Promise<void> {
  const { history } = project;
  if (session === undefined || !hasFinishRules(project) || (await history.last({ kind: "baseline", session }))) return;
  const [{ snapshot }, reflog] = await Promise.all([
    sessionFacts(project, session).history.state(project.root),
    reflogPosition(project.root, project.world.home),
  ]);
  await history.append({ kind: "baseline", session, key: "", data: { ...snapshot, reflog } });
}

async function start(project: Project, { caller, occasion }: Extract<HookEvent, { kind: "start" }>): Promise<Answer> {
  if (occasion !== "start") return { verdict: "pass" };
  const { runtime, history } = project;
  await project.rules.folders.loadAll({ search: true });
  const shellFolder = new StatusReports(project, caller).install();
  await history.tolerate(runtime.existingStore().then((store) => store?.prune(runtime.now())));
  await history.tolerate(keepBaseline(project, caller.session));
  const unread = unreadFiles(project).map((problem) => showProblem(problem, project));
  return { verdict: "pass", notice: noticeOf([...troubles(project), ...unread]), shellFolder };
}

async function obey(project: Project, spoken: PromptCommand, { session, guest }: Caller): Promise<string> {
  if (guest) return "nothing was changed. Only the agent's owner can override a rule or allow an action.";
  try {
    if (spoken.kind === "allow")
      return `the person allows \`${await allowLast(project, session)}\` once. It can be retried, exactly as it was.`;
    if (spoken.kind === "revoke") {
      const constraint = project.rules.find(spoken.id);
      await revokeOverrides(project, constraint);
      return `the person revoked the override of ${constraint.id}, which is enforced again.`;
    }
    return describeOverride(
      await grantOverride(project, project.rules.find(spoken.id), spoken.reason, spoken.duration, { session }),
    );
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return `nothing was changed. ${error.message}`;
  }
}

async function prompt(project: Project, action: Extract<Action, { kind: "prompt" }>, caller: Caller): Promise<Answer> {
  const { session } = caller;
  const spoken = promptCommandsIn(action.text);
  const said: string[] = [];
  await project.rules.folders.loadAll();
  if (spoken.length > 0 && (await isRepeat(project, action, caller)))
    return answerOf(project, caller, await check(project, action, caller, { record: false }));
  // Overrides apply before the turn ends, so that its violations don't count. A one-turn override applies after, so
  // that it covers the next turn.
  const forNextTurn = (each: PromptCommand) => each.kind === "override" && each.duration === "turn";
  for (const each of spoken.filter((one) => !forNextTurn(one))) said.push(await obey(project, each, caller));
  if (session !== undefined && (await project.history.tolerate(project.runtime.existingStore())))
    await project.history.tolerate(endTurn(project, session));
  for (const each of spoken.filter(forNextTurn)) said.push(await obey(project, each, caller));
  await project.history.tolerate(keepBaseline(project, session));
  const decision = await check(project, action, spoken.length > 0 ? once(caller) : caller);
  if (!stops(decision.verdict) && project.rules.constraints.some(({ require }) => require?.did))
    await after(project, { kind: "after", action, caller, outcome: "ok" });
  const answer = await answerOf(project, caller, decision, said);
  return { ...answer, reason: [noticeOf(said), answer.reason].filter(Boolean).join("\n\n") || undefined };
}

async function somethingChanged(project: Project, { session, cwd }: Caller): Promise<boolean> {
  const { world } = project;
  const history = sessionFacts(project, session).history;
  const root = project.rootOf(world.disk.real(cwd)) ?? project.root;
  return (await runStep(() => history.changedInSession(root), 1_000).catch(() => undefined))?.length !== 0;
}

const isAboutMessage = ({ rules }: Project, rule: string) =>
  rules.constraints.some(({ id, when }) => id === rule && when.every(({ says }) => says));

/** A finish is refused once for what the agent says. Otherwise it is refused only when something changed, and twice at most. */
async function finish(project: Project, action: Extract<Action, { kind: "finish" }>, caller: Caller): Promise<Answer> {
  const { history } = project;
  const { session = "" } = caller;
  await project.rules.folders.loadAll();
  const hasUnrepaired = (await unrepaired(project, caller)).length > 0;
  const hasRules = hasUnrepaired || hasFinishRules(project);
  // The packs judge only the closing message, and most messages leave nothing to record.
  const breaksPack = async () =>
    action.message !== undefined && (await check(project, action, caller, { record: false })).violations.length > 0;
  const matters = hasRules || (await breaksPack());
  if (matters && (await isRepeat(project, { kind: "finish" }, caller))) return { verdict: "pass" };
  const unchanged = !(hasRules && (await somethingChanged(project, caller)));
  const judged = hasUnrepaired || (matters && (!unchanged || action.message !== undefined));
  const decision = judged ? await check(project, { ...action, unchanged }, once(caller)) : undefined;
  const refuse = async () => {
    const refusals = await inThisTurn(project, session, "refusal");
    const broken =
      decision?.violations.filter(({ response }) => stops(response)).map(({ constraint_id }) => constraint_id) ?? [];
    const rule = broken.find((id) => isAboutMessage(project, id));
    const isRefusedAlready = broken.every((id) => refusals.some((refusal) => refusal.rule === id));
    return (
      refusals.length < MOST_REFUSALS &&
      !isRefusedAlready &&
      history.append({ kind: "refusal", session, rule, data: {} })
    );
  };
  // If refusals can't be counted, don't refuse: the agent might never be able to finish.
  if (decision && stops(decision.verdict) && (await project.history.tolerate(refuse())))
    return answerOf(project, caller, decision);
  if (await project.history.tolerate(project.runtime.existingStore()))
    await project.history.tolerate(endTurn(project, session));
  const unmet = decision?.violations.filter(({ response }) => response !== "log") ?? [];
  const notices = unmet.map(
    ({ constraint_id, statement, evidence }) =>
      `the agent finished without keeping ${constraint_id}, "${statement}": ${evidence.observed}.`,
  );
  return {
    verdict: "pass",
    notice: noticeOf([...(await notYetTold(project, caller, troubles(project, decision))), ...notices]),
  };
}

const evidenceNeedsOf = memoList((rules: readonly Constraint[]) => ({
  waitsForHistory: rules.some((rule) => needsHistory(rule.require)),
  watchesTests: rules.some(followsTests),
}));

async function after(
  project: Project,
  { action, caller, outcome, durationMs }: Extract<HookEvent, { kind: "after" }>,
): Promise<Answer> {
  const { history, runtime } = project;
  const { session } = caller;
  const identify = async () => (await identityOf(action, caller)).call;
  if (action.kind === "shell" && durationMs !== undefined && !RESTORES.test(action.command.slice(0, 2000))) {
    const data = { started: startOfCommand(runtime, caller, durationMs) };
    await history.appendLater({ kind: "command", session, key: caller.callId, data });
  }
  const { waitsForHistory, watchesTests } = evidenceNeedsOf(project.rules.constraints);
  const mayBeEvidence = waitsForHistory || (action.kind === "shell" && watchesTests) || project.rules.folders.exist;
  const reason = mayBeEvidence
    ? await history.tolerate(concludeCall(project, caller, await identify(), outcome))
    : undefined;
  if (session !== undefined && action.kind !== "prompt")
    await history.tolerate(noteCompletedCall(project, action, { ...caller, session }, identify));
  return { verdict: "pass", reason };
}

/** What the engine does at each event of an agent's session. */
export async function respond(
  project: Project,
  event: Exclude<HookEvent, { kind: "other" }>,
): Promise<Answer & { analysis?: Analysis }> {
  const { caller } = event;
  if (event.kind === "start") return start(project, event);
  if (event.kind === "after") return after(project, event);
  await project.history.tolerate(concludeBackgroundCalls(project, caller));
  if (event.action.kind === "prompt") return prompt(project, event.action, caller);
  if (event.action.kind === "finish") return finish(project, event.action, caller);
  const { decision, analysis } = await checkWithAnalysis(project, event.action, caller);
  const answer = await answerOf(project, caller, decision);
  if (event.action.kind === "shell") noteAnswer(project.runtime, caller);
  return { ...answer, analysis };
}
