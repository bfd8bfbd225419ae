import { decide } from "../core/decide.ts";
import { engineFailure, pastLimit } from "../core/doubts.ts";
import { InputError, messageOf } from "../core/errors.ts";
import { resolvePath } from "../core/paths.ts";
import { excerpt } from "../core/redact.ts";
import type { Violation } from "../core/violation.ts";
import type { Answer, HookEvent } from "../hosts/host.ts";
import { hostNamed } from "../hosts/index.ts";
import { parsePayload } from "../hosts/payload.ts";
import { explain } from "./describe.ts";
import type { Environment } from "./environment.ts";
import { noticeOf } from "./notices.ts";
import type { Runtime } from "./runtime.ts";
import { respond } from "./session.ts";
import { OutOfTime } from "./time-limit.ts";
import { Workspace } from "./workspace.ts";

export const MOST_PAYLOAD = 64_000_000;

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
  if (runtime.insideJudge) return "";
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
    // A prompt or a finish is never held back by our failure.
    const isToolCall =
      !event || (event.kind === "before" && event.action.kind !== "prompt" && event.action.kind !== "finish");
    return host.reply(
      isToolCall ? refusal(engineFailure(cause)) : { verdict: "pass", notice: noticeOf([excerpt(cause)]) },
      event,
    );
  }
}
