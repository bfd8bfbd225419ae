import { InputError, messageOf } from "../core/errors.ts";
import { OutOfTime } from "../core/out-of-time.ts";
import { excerpt } from "../core/secrets/redact.ts";
import { decide } from "../core/verdict/decide.ts";
import { engineFailure, pastLimit } from "../core/verdict/doubts.ts";
import { stops } from "../core/verdict/verdict.ts";
import type { Violation } from "../core/verdict/violation.ts";
import { eventOf } from "../hosts/event.ts";
import type { Answer, HookEvent, Host, Moment } from "../hosts/host.ts";
import { hostNamed, senderOf } from "../hosts/index.ts";
import { type Fields, MOST_PAYLOAD, parsePayload } from "../hosts/payload.ts";
import { addressed, joined, replyOf, silenceOf } from "../hosts/reply.ts";
import type { HookCall } from "../project/listener.ts";
import { noticeOf, notYetTold } from "../project/notices.ts";
import { type Opener, Project } from "../project/project.ts";
import { noteCall, noteStart, PROBE_SESSION } from "../project/state/hook-calls.ts";
import { check } from "./check.ts";
import { explain } from "./describe.ts";
import { isDuplicateDelivery } from "./identity.ts";
import { collect, postpone } from "./postponed.ts";
import { respond } from "./session.ts";

type Event = Exclude<HookEvent, { kind: "other" }>;

function refusal(violation: Violation): Answer {
  return {
    verdict: violation.response,
    reason: explain(decide([violation], 0)),
    notice: noticeOf([violation.evidence.observed]),
  };
}

/** The project that the session belongs to, wherever this one call goes. */
async function projectOf(opener: Opener, host: Host, payload: Fields, cwd: string): Promise<Project> {
  const { environment } = opener;
  const shell = host.shell ?? environment.shellPaths[host.variables.shell ?? ""] ?? environment.shell;
  const open = (folder: string) => Project.open({ ...opener, environment: { ...environment, shell } }, folder);
  if (host.projectOf) return open(host.projectOf(payload) ?? cwd);
  // An agent inherits the variables of the one that started it, so only its own host's counts.
  if (host.variables.project) return open(environment.projectFolders[host.variables.project] ?? cwd);
  // Such a host names no project, but runs its hooks in the session's folder.
  const project = await open(cwd);
  if (project.hasRules || cwd === environment.cwd) return project;
  const sessions = await open(environment.cwd);
  return sessions.hasRules || sessions.rules.team.joined?.hub ? sessions : project;
}

/** Some hosts can't show a warning before a tool runs, so keep it for the event that follows. */
async function delayed(project: Project, host: Host, event: Event, moment: Moment, given: Answer): Promise<Answer> {
  if (event.kind === "start" || stops(given.verdict)) return given;
  const { action, caller } = event;
  if (moment === "after") {
    const kept = await project.history.tolerate(collect(project, action, caller));
    return { ...given, reason: joined("\n\n", kept, given.reason) };
  }
  if (moment !== "before") return given;
  const { reason, ...answer } = addressed(given, host);
  if (reason) await project.history.tolerate(postpone(project, action, caller, reason));
  return answer;
}

/** The answer, with what each feature adds to it, and with any failure of the history that the person hasn't heard of. */
async function withAdditions(project: Project, call: Omit<HookCall, "verdict">, given: Answer): Promise<Answer> {
  const answer = { ...given };
  const tell = (notices: string[] = []) => {
    answer.notice = joined("\n", answer.notice, noticeOf(notices));
  };
  for (const listener of project.listeners) {
    const addition = await listener.onHookCall?.(project, { ...call, verdict: answer.verdict });
    if (!addition) continue;
    answer.reason = joined("\n\n", answer.reason, addition.reason);
    answer.briefing = joined("\n\n", answer.briefing, addition.briefing);
    tell(addition.notices);
  }
  if (call.moment !== "compaction") tell(await notYetTold(project, call.event.caller, [...project.history.failures]));
  return answer;
}

async function answerTo(project: Project, host: Host, event: Event, moment: Moment, payload: Fields): Promise<Answer> {
  if (event.kind === "before" && event.caller.session === PROBE_SESSION) {
    const decision = await check(project, event.action, event.caller, { record: false });
    return { verdict: decision.verdict, reason: explain(decision) };
  }
  await project.history.later(async () => noteCall(project, host.name));
  if (event.kind === "start" && event.occasion === "start") {
    const { session, route } = event.caller;
    if (session !== undefined) noteStart(project, host.name, session);
    if (session !== undefined && route?.includes(":plugin ")) noteStart(project, `${host.name}-plugin`, session);
  }
  const { analysis, ...given } = await respond(project, event);
  const answer = await withAdditions(project, { event, moment, payload, analysis }, given);
  const instant = answer.reason && !stops(answer.verdict) ? host.instantOf?.(payload) : undefined;
  if (
    instant &&
    (await project.history.tolerate(isDuplicateDelivery(project, event.caller, `${instant} ${answer.reason}`)))
  )
    answer.reason = undefined;
  return host.can.warnBefore ? answer : delayed(project, host, event, moment, answer);
}

/**
 * A hook's whole job: the host's payload in, the host's reply out. In a shared runtime it may throw OutOfTime.
 * `route` is a host's name, and after a colon which of its installs this is, as in `copilot:user`.
 */
export async function runHook(opener: Opener, route: string, text: string): Promise<string> {
  const { runtime, environment } = opener;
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
    if (moment === "finish") await host.closingMessageSaved?.(payload);
    event = eventOf(host, payload, environment);
    if (event.kind === "other") return silenceOf(host);
    event.caller.route = `${route} ${event.caller.route ?? ""}`;
    const project = await projectOf(opener, host, payload, event.caller.cwd);
    return replyOf(host, await answerTo(project, host, event, moment, payload), moment, payload);
  } catch (error) {
    if (error instanceof OutOfTime) throw error;
    const cause =
      error instanceof InputError && !event
        ? `the hook's payload can't be read: ${error.message}`
        : `internal error: ${messageOf(error)}`;
    // A failure of ours stops a tool call, but never a prompt or a finish.
    const answer: Answer =
      moment === "before" ? refusal(engineFailure(cause)) : { verdict: "pass", notice: noticeOf([excerpt(cause)]) };
    return replyOf(host, answer, moment, payload);
  }
}
