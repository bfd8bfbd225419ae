import { InputError, messageOf } from "../core/errors.ts";
import { excerpt } from "../core/secrets/redact.ts";
import { decide, stops } from "../core/verdict/decide.ts";
import { engineFailure, pastLimit } from "../core/verdict/doubts.ts";
import type { Violation } from "../core/verdict/violation.ts";
import { eventOf } from "../hosts/event.ts";
import type { Answer, HookEvent, Host, Moment } from "../hosts/host.ts";
import { hostNamed, senderOf } from "../hosts/index.ts";
import { type Fields, parsePayload } from "../hosts/payload.ts";
import { addressed, replyOf } from "../hosts/reply.ts";
import type { Environment } from "../project/environment.ts";
import { noticeOf } from "../project/notices.ts";
import { Workspace } from "../project/project.ts";
import type { Runtime } from "../project/runtime.ts";
import { noteCall, noteStart, PROBE_SESSION } from "../project/state/hook-calls.ts";
import { check } from "./check.ts";
import { explain } from "./describe.ts";
import { saidByTwin } from "./identity.ts";
import { collect, postpone } from "./postponed.ts";
import { respond } from "./session.ts";
import { OutOfTime } from "./time-limit.ts";

export const MOST_PAYLOAD = 64_000_000;

type Event = Exclude<HookEvent, { kind: "other" }>;

function refusal(violation: Violation): Answer {
  return {
    verdict: violation.response,
    reason: explain(decide([violation], 0)),
    notice: noticeOf([violation.evidence.observed]),
  };
}

/** The project that the session belongs to, wherever this one call goes. */
async function workspaceOf(
  runtime: Runtime,
  environment: Environment,
  host: Host,
  payload: Fields,
  cwd: string,
): Promise<Workspace> {
  const open = (folder: string) => Workspace.open(runtime, environment, folder);
  if (host.projectOf) return open(host.projectOf(payload) ?? cwd);
  // An agent inherits the variables of the one that started it, so only its own host's counts.
  if (host.variables.project) return open(environment.projectFolders[host.variables.project] ?? cwd);
  // Such a host names no project, but runs its hooks in the session's folder.
  const workspace = await open(cwd);
  if (workspace.project.hasRules || cwd === environment.cwd) return workspace;
  const sessions = await open(environment.cwd);
  return sessions.project.hasRules || sessions.team.joined?.hub ? sessions : workspace;
}

/** Moves what is said of a call that goes ahead to the event after it. */
async function delayed(workspace: Workspace, host: Host, event: Event, moment: Moment, given: Answer): Promise<Answer> {
  if (event.kind === "start" || stops(given.verdict)) return given;
  const { action, caller } = event;
  if (moment === "after") return { ...given, reason: await workspace.tolerate(collect(workspace, action, caller)) };
  if (moment !== "before") return given;
  const { reason, ...answer } = addressed(given, host);
  if (reason) await workspace.tolerate(postpone(workspace, action, caller, reason));
  return answer;
}

async function answerTo(
  workspace: Workspace,
  host: Host,
  event: Event,
  moment: Moment,
  payload: Fields,
): Promise<Answer> {
  if (event.kind === "before" && event.caller.session === PROBE_SESSION) {
    const decision = await check(workspace, event.action, event.caller, { record: false });
    return { verdict: decision.verdict, reason: explain(decision) };
  }
  noteCall(workspace, host.name);
  if (event.kind === "start" && event.occasion === "start") {
    const { session, route } = event.caller;
    if (session !== undefined) noteStart(workspace, host.name, session);
    if (session !== undefined && route?.includes(":plugin ")) noteStart(workspace, `${host.name}-plugin`, session);
    await workspace.tolerate((await import("../features/insights/totals.ts")).tallyInBackground(workspace.runtime));
  }
  const answer = await respond(workspace, event);
  if (moment !== "before" && !stops(answer.verdict)) {
    const learned = await (await import("../features/learning/live.ts")).learnLive(workspace, event, moment, payload);
    if (workspace.team.joined && ["start", "prompt", "finish"].includes(moment))
      learned.push(...(await (await import("../features/team/news.ts")).teamNews(workspace, event.caller)));
    answer.notice = [answer.notice, noticeOf(learned)].filter(Boolean).join("\n") || undefined;
  }
  const instant = answer.reason && !stops(answer.verdict) ? host.instantOf?.(payload) : undefined;
  if (instant && (await workspace.tolerate(saidByTwin(workspace, event.caller, `${instant} ${answer.reason}`))))
    answer.reason = undefined;
  return host.can.warnBefore ? answer : delayed(workspace, host, event, moment, answer);
}

/**
 * A hook's whole job: the host's payload in, the host's reply out. In a shared runtime it may throw OutOfTime.
 * `route` is a host's name, and after a colon which of its installs this is, as in `copilot:user`.
 */
export async function runHook(
  runtime: Runtime,
  environment: Environment,
  route: string,
  text: string,
): Promise<string> {
  if (runtime.insideJudge) return "";
  let host = hostNamed(route.replace(/:.*/, ""));
  if (text.length > MOST_PAYLOAD) return replyOf(host, refusal(pastLimit("the action is larger than 64 MB")), "before");
  let payload: Fields = {};
  let moment: Moment = "before";
  let event: HookEvent | undefined;
  try {
    payload = parsePayload(text);
    host = senderOf(host, payload);
    moment = host.momentOf(payload) ?? moment;
    event = eventOf(host, payload, environment);
    if (event.kind === "other") return "";
    event.caller.route = `${route} ${event.caller.route ?? ""}`;
    const workspace = await workspaceOf(runtime, environment, host, payload, event.caller.cwd);
    return replyOf(host, await answerTo(workspace, host, event, moment, payload), moment, payload);
  } catch (error) {
    if (error instanceof OutOfTime) throw error;
    const cause =
      error instanceof InputError && !event
        ? `the hook's payload can't be read: ${error.message}`
        : `internal error: ${messageOf(error)}`;
    // Only a tool call is held back by our failure, never a prompt or a finish.
    const answer: Answer =
      moment === "before" ? refusal(engineFailure(cause)) : { verdict: "pass", notice: noticeOf([excerpt(cause)]) };
    return replyOf(host, answer, moment, payload);
  }
}
