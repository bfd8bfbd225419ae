import { decide } from "../core/decide.ts";
import { engineFailure, pastLimit } from "../core/doubts.ts";
import { InputError, messageOf } from "../core/errors.ts";
import { resolvePath } from "../core/paths.ts";
import { excerpt } from "../core/redact.ts";
import type { Violation } from "../core/violation.ts";
import type { Answer, HookEvent } from "../hosts/host.ts";
import { hostNamed } from "../hosts/index.ts";
import { parsePayload } from "../hosts/payload.ts";
import { check } from "./check.ts";
import { explain } from "./describe.ts";
import type { Environment } from "./environment.ts";
import { noticeOf, showProblem, untold } from "./notices.ts";
import type { Runtime } from "./runtime.ts";
import { OutOfTime } from "./time-limit.ts";
import { Workspace } from "./workspace.ts";

export const MOST_PAYLOAD = 64_000_000;

/** These write files that were there before, so what appears while they run isn't the session's own. */
const RESTORES = /\bgit\b.*\b(stash|checkout|restore|switch|reset|merge|rebase|pull|apply)\b/s;

async function respond(workspace: Workspace, event: HookEvent): Promise<Answer> {
  const { caller } = event;
  const problems = () => workspace.problems.map((problem) => showProblem(problem, workspace));
  if (event.kind === "before") {
    const { decision, failures } = await check(workspace, event.action, caller);
    const warnings = decision.violations
      .filter(({ response }) => response === "warn")
      .map((each) => `warning from ${each.constraint_id}: ${each.statement}`);
    const notice = noticeOf([...(await untold(workspace, caller, [...problems(), ...failures])), ...warnings]);
    return { verdict: decision.verdict, reason: explain(decision), notice };
  }
  if (event.kind === "start") {
    await workspace.runtime
      .existingStore()
      .then((store) => store?.prune(workspace.runtime.now()))
      .catch(() => {});
    return { verdict: "pass", notice: noticeOf(problems()) };
  }
  if (
    event.kind === "after" &&
    event.action.kind === "shell" &&
    event.durationMs !== undefined &&
    !RESTORES.test(event.action.command.slice(0, 2000))
  ) {
    const { append } = await import("./journal.ts");
    // The host's own time passes between the command's end and this call.
    const started = workspace.runtime.now() - event.durationMs - 250;
    await append(workspace, caller, { kind: "command", key: caller.callId, data: { started } }).catch(() => {});
  }
  return { verdict: "pass" };
}

function refusal(violation: Violation): Answer {
  return {
    verdict: violation.response,
    reason: explain(decide([violation], 0)),
    notice: noticeOf([violation.evidence.observed]),
  };
}

/** A hook's whole job: the host's payload in, the host's reply out. In a shared runtime it may throw OutOfTime. */
export async function runHook(
  runtime: Runtime,
  environment: Environment,
  hostName: string,
  payload: string,
): Promise<string> {
  const host = hostNamed(hostName);
  if (payload.length > MOST_PAYLOAD) return host.reply(refusal(pastLimit("the action is larger than 64 MB")));
  let event: HookEvent | undefined;
  try {
    event = host.parse(parsePayload(payload), environment.cwd);
    if (event.kind === "other") return "";
    event.caller.cwd = resolvePath(environment.cwd, event.caller.cwd);
    const workspace = await Workspace.open(runtime, environment, environment.projectFolder ?? event.caller.cwd);
    return host.reply(await respond(workspace, event), event);
  } catch (error) {
    if (error instanceof OutOfTime) throw error;
    const cause =
      error instanceof InputError && !event
        ? `the hook's payload can't be read: ${error.message}`
        : `internal error: ${messageOf(error)}`;
    // A person's own prompt is never held back by our failure.
    const isToolCall = !event || (event.kind === "before" && event.action.kind !== "prompt");
    return host.reply(
      isToolCall ? refusal(engineFailure(cause)) : { verdict: "pass", notice: noticeOf([excerpt(cause)]) },
      event,
    );
  }
}
