import type { Action, Caller } from "../core/action.ts";
import type { Project } from "../project/project.ts";
import { identityOf } from "./identity.ts";

/** Keeps a warning for a host that can hand it to the agent only with the call's result. */
export async function postpone({ history }: Project, action: Action, caller: Caller, text: string): Promise<void> {
  const { call } = await identityOf(action, caller);
  await history.append({ kind: "postponed", session: caller.session, call, data: { text } });
}

/** The warning that was kept for this call. It is handed over once. */
export async function collect(project: Project, action: Action, caller: Caller): Promise<string | undefined> {
  const { history, runtime } = project;
  const { session } = caller;
  if (!(await runtime.existingStore()) || !(await history.last({ kind: "postponed", session }))) return undefined;
  const { call } = await identityOf(action, caller);
  const kept = await history.last({ kind: "postponed", session, call });
  if (!kept?.data.text) return undefined;
  const isFirst = await history.append({ kind: "postponed", session, call, key: kept.id, data: { text: "" } });
  return isFirst ? kept.data.text : undefined;
}
