import type { Listener } from "../../project/listener.ts";
import { notYetTold } from "../../project/notices.ts";
import type { Project } from "../../project/project.ts";

export const lifecycle: Listener<Project> = {
  async onHookCall(project, { event, moment }) {
    if (moment !== "start") return undefined;
    const { reviewReminders } = await import("./reviews.ts");
    return { notices: await notYetTold(project, event.caller, reviewReminders(project)) };
  },
};
