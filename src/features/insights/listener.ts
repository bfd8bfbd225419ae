import type { Listener } from "../../project/listener.ts";
import type { Project } from "../../project/project.ts";

export const insights: Listener<Project> = {
  async onHookCall({ history, runtime }, { moment }) {
    if (moment === "start") await history.tolerate((await import("./totals.ts")).tallyInBackground(runtime));
    return undefined;
  },
};
