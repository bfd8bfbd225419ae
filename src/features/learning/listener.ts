import { stops } from "../../core/verdict/verdict.ts";
import type { Listener } from "../../project/listener.ts";
import type { Project } from "../../project/project.ts";

export const learning: Listener<Project> = {
  async onHookCall(project, { event, moment, payload, verdict }) {
    if (moment === "before" || stops(verdict) || event.caller.guest) return undefined;
    return { notices: await (await import("./live.ts")).learnLive(project, event, moment, payload) };
  },
  diagnose: async (project) => (await import("./old-files.ts")).findingsAboutFiles(project),
};
