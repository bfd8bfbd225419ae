import { hasInvariants } from "../../project/guard/invariant-files.ts";
import type { Listener } from "../../project/listener.ts";
import type { Project } from "../../project/project.ts";

export const invariants: Listener<Project> = {
  async onHookCall(project, { event }) {
    if (event.kind === "after" && project.rules.constraints.some(hasInvariants))
      await project.history.tolerate((await import("./session.ts")).noteStep(project, event));
    return undefined;
  },
  checkInvariants: async (project, request) => (await import("./session.ts")).checkSession(project, request),
};
