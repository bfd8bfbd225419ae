import { keepsCopies } from "../../../core/rule/config.ts";
import { analysisOf } from "../../../enforce/check.ts";
import { identityOf } from "../../../enforce/identity.ts";
import type { Addition, HookCall, Listener } from "../../../project/listener.ts";
import type { Project } from "../../../project/project.ts";
import { writeScopeOf } from "../scope.ts";

async function respond(project: Project, { event, verdict }: HookCall): Promise<Addition | undefined> {
  if (event.kind === "start" || event.action.kind !== "shell" || verdict === "deny") return undefined;
  if (!keepsCopies(project.rules.personal.config, project.rules.own.config)) return undefined;
  const { history } = project;
  const { action, caller } = event;
  const { session } = caller;
  if (event.kind === "after") {
    if (!(await history.last({ kind: "editing", session }))) return undefined;
    return (await import("./after-call.ts")).judgeCall(project, event);
  }
  // This is worked out now, because the command may delete its script or leave the shell in another folder.
  const analysis = analysisOf(action);
  if (!analysis || !writeScopeOf(project, action, analysis)) return undefined;
  const data = await (await import("./own-edits.ts")).ownEditsOf(project, analysis);
  if (data) await history.append({ kind: "editing", session, call: (await identityOf(action, caller)).call, data });
  return undefined;
}

/** Applies the rules to what the agent's commands really changed, and tells them who wrote a file. */
export const judging: Listener<Project> = {
  onHookCall: (project, call) => project.history.tolerate(respond(project, call)),
  async agentEdits(project) {
    const isRecorded = keepsCopies(project.rules.personal.config, project.rules.own.config);
    return isRecorded ? new (await import("../agent-edits.ts")).RecordedEdits(project) : undefined;
  },
  async unrepaired(project, caller) {
    const flagged = await project.history.events({ kind: "unrepaired", session: caller.session });
    return flagged.length > 0 ? (await import("./unrepaired.ts")).unrepairedFindings(project, caller, flagged) : [];
  },
};
