import { stops } from "../../core/verdict/verdict.ts";
import { hostOf } from "../../hosts/index.ts";
import type { Addition, HookCall, Listener } from "../../project/listener.ts";
import { notYetTold, showProblem } from "../../project/notices.ts";
import type { Project } from "../../project/project.ts";
import type { Briefer } from "./briefer.ts";

/** A call that may have changed a remembered entry. The person hears of any other at the next prompt. */
const MAY_REMEMBER = /save|delete|memor|remember|forget/;

type Briefing = (briefer: Briefer) => Promise<Addition>;

/** What the agent is to be told at this call, if anything. */
function briefingAt({ event, verdict }: HookCall): Briefing | undefined {
  if (stops(verdict)) return undefined;
  if (event.kind === "start") {
    const { occasion, caller, prompt = "", resumed } = event;
    if (occasion === "compaction") return (briefer) => briefer.keepOpening().then(() => ({}));
    if (occasion === "task") return async (briefer) => ({ reason: await briefer.task(caller.agent) });
    if (occasion === "recall") return async (briefer) => ({ reason: await briefer.recall(prompt) });
    return async (briefer) => ({ reason: await briefer.opening(resumed) });
  }
  const { action } = event;
  if (action.kind === "prompt") return async (briefer) => ({ briefing: await briefer.prompt(action.text) });
  if (event.kind === "before")
    return event.delegate === undefined
      ? undefined
      : async (briefer) => ({ briefing: await briefer.task(event.delegate) });
  const named = action.kind === "shell" ? action.command : action.kind === "call" ? action.tool : "";
  if (hostOf(event.caller).can.recallAt === "prompt" && !MAY_REMEMBER.test(named)) return undefined;
  return async (briefer) => ({
    briefing: await briefer.afterCall(action.kind === "shell" ? named : JSON.stringify(action)),
  });
}

export const memory: Listener<Project> = {
  async onHookCall(project, call) {
    const brief = briefingAt(call);
    if (!brief) return undefined;
    const { moment, event } = call;
    const briefer = new (await import("./briefer.ts")).Briefer(project, event.caller);
    const addition = await brief(briefer);
    if (moment === "before" || moment === "compaction") return addition;
    const saysAll = moment === "start" || moment === "after";
    return {
      ...addition,
      notices: saysAll ? briefer.notices : await notYetTold(project, event.caller, briefer.notices),
    };
  },
  async diagnose(project) {
    const roster = new (await import("./workers/roster.ts")).Roster(project);
    const read = await Promise.all(roster.files.map((file) => roster.read(file)));
    return read
      .flatMap(({ problems }) => problems)
      .map((each) => ({
        level: "problem",
        message: showProblem(each, project),
        fix: "Fix the file, then run: constraints worker list",
      }));
  },
};
