import { runHook } from "../../enforce/hook.ts";
import { elapsed } from "../../enforce/time-limit.ts";
import { LISTENERS } from "../../features/listeners.ts";
import { STATUS_LINE_ROUTE } from "../../hosts/claude/status-line.ts";
import { debug } from "../../project/debug.ts";
import type { Environment } from "../../project/environment.ts";
import type { Runtime } from "../../project/runtime.ts";

/** What the fast client prints, whether the daemon or its own Node process answers. */
export async function answerCall(
  runtime: Runtime,
  environment: Environment,
  route: string,
  payload: string,
): Promise<string> {
  const started = elapsed();
  const opener = { runtime, environment, listeners: LISTENERS };
  const reply =
    route === STATUS_LINE_ROUTE
      ? await (await import("../../features/insights/status/status-line.ts")).statusLineReply(opener, payload)
      : await runHook(opener, route, payload);
  const by = runtime.shared ? "daemon" : "node";
  debug("answered", { route, by, payload: payload.length, reply: reply.length, ms: Math.round(elapsed() - started) });
  return reply;
}
