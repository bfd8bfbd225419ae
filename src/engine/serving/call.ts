import { STATUS_LINE_ROUTE } from "../../hosts/claude/status-line.ts";
import { debug } from "../debug.ts";
import type { Environment } from "../environment.ts";
import { runHook } from "../hook.ts";
import type { Runtime } from "../runtime.ts";
import { elapsed } from "../time-limit.ts";

/** What the fast client prints, whether the daemon or its own Node process answers. */
export async function answerCall(
  runtime: Runtime,
  environment: Environment,
  route: string,
  payload: string,
): Promise<string> {
  const started = elapsed();
  const reply =
    route === STATUS_LINE_ROUTE
      ? await (await import("./status-line.ts")).statusLineReply(runtime, environment, payload)
      : await runHook(runtime, environment, route, payload);
  const by = runtime.shared ? "daemon" : "node";
  debug("answered", { route, by, payload: payload.length, reply: reply.length, ms: Math.round(elapsed() - started) });
  return reply;
}
