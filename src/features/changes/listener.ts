import { messageOf } from "../../core/errors.ts";
import { OutOfTime } from "../../core/out-of-time.ts";
import { keepsCopies } from "../../core/rule/config.ts";
import type { Addition, HookCall, Listener } from "../../project/listener.ts";
import { notYetTold } from "../../project/notices.ts";
import type { Project } from "../../project/project.ts";
import { allCopiesFolder, hasOpenCalls, namesIn } from "./folders.ts";
import { writeScopeOf } from "./scope.ts";
import { undoInPrompt } from "./undo/arguments.ts";

const aroundCall = () => import("./around-call.ts");
const isRecorded = ({ rules }: Project) => keepsCopies(rules.personal.config, rules.own.config);

async function respond(
  project: Project,
  { event, moment, verdict, analysis }: HookCall,
): Promise<Addition | undefined> {
  if (event.kind === "start") {
    if (moment === "start" && namesIn(allCopiesFolder(project)).length > 0)
      new (await import("./store.ts")).ChangeStore(project).prune();
    return undefined;
  }
  const { action, caller } = event;
  if (action.kind === "read" || verdict === "deny") return undefined;
  if (action.kind === "prompt" || action.kind === "finish") {
    if (hasOpenCalls(project)) await (await aroundCall()).betweenTurns(project, caller);
    const request = action.kind === "prompt" ? undoInPrompt(action.text) : undefined;
    return request && (await import("./undo/prompt.ts")).undoAtPrompt(project, request, caller);
  }
  if (!isRecorded(project)) return undefined;
  if (event.kind === "after") return hasOpenCalls(project) ? (await aroundCall()).afterCall(project, event) : undefined;
  const scope = writeScopeOf(project, action, analysis);
  return scope && (await aroundCall()).beforeCall(project, event, scope, analysis);
}

export const changes: Listener<Project> = {
  async onHookCall(project, call) {
    try {
      return await respond(project, call);
    } catch (error) {
      if (error instanceof OutOfTime && project.runtime.shared) throw error;
      const { message } = (await import("./gaps.ts")).storeGap(messageOf(error).replace(/, \w+ '.*/, ""));
      return { notices: await notYetTold(project, call.event.caller, [message]) };
    }
  },
  async waives(project, rule, analysis, caller) {
    return rule === "guard-undo" && (await import("./undo/own-calls.ts")).undoesOnlyOwnCalls(project, analysis, caller);
  },
  async agentEdits(project) {
    return isRecorded(project) ? new (await import("./agent-edits.ts")).RecordedEdits(project) : undefined;
  },
  async unrepaired(project, caller) {
    const flagged = await project.history.events({ kind: "unrepaired", session: caller.session });
    if (flagged.length === 0) return [];
    return (await import("./judging/unrepaired.ts")).unrepairedFindings(project, caller, flagged);
  },
  async diagnose(project) {
    return (await import("./health.ts"))
      .gapsIn(project)
      .map(({ message, fix }) => ({ level: "warning", message, fix }));
  },
};
