import { messageOf } from "../../core/errors.ts";
import { keepsCopies } from "../../core/rule/config.ts";
import { stops } from "../../core/verdict/verdict.ts";
import { analysisOf } from "../../enforce/check.ts";
import type { Addition, HookCall, Listener } from "../../project/listener.ts";
import { notYetTold } from "../../project/notices.ts";
import type { Project } from "../../project/project.ts";
import { writeScopeOf } from "./scope.ts";

async function respond(project: Project, { event, verdict }: HookCall): Promise<Addition | undefined> {
  if (event.kind === "start" || event.action.kind === "read") return undefined;
  if (event.kind === "after") return (await import("./recorder.ts")).recordedCall(project, event).then(() => undefined);
  if (event.action.kind === "prompt" || event.action.kind === "finish") return undefined;
  const scope =
    verdict === "ask" || !stops(verdict) ? writeScopeOf(project, event.action, analysisOf(event.action)) : undefined;
  if (!scope) return undefined;
  const { gaps } = await (await import("./recorder.ts")).keepBefore(
    new (await import("./store.ts")).ChangeStore(project),
    event,
    scope,
  );
  return { notices: await notYetTold(project, event.caller, gaps) };
}

export const changes: Listener<Project> = {
  async onHookCall(project, call) {
    if (!keepsCopies(project.rules.personal.config, project.rules.own.config)) return undefined;
    try {
      return await respond(project, call);
    } catch (error) {
      return {
        notices: await notYetTold(project, call.event.caller, [
          `No copies are being kept for undo: ${messageOf(error)}`,
        ]),
      };
    }
  },
};
