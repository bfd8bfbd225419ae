import { withInvariants } from "../../project/guard/invariant-files.ts";
import type { Listener } from "../../project/listener.ts";
import type { Project } from "../../project/project.ts";

export const invariants: Listener<Project> = {
  async onHookCall(project, { event }) {
    // A sub-folder's rules may have invariants too, and recording a step costs less than reading them all.
    if (event.kind === "after" && (withInvariants(project.rules.constraints).length > 0 || project.rules.folders.exist))
      await project.history.tolerate((await import("./session.ts")).noteStep(project, event));
    return undefined;
  },
  checkInvariants: async (project, request) => (await import("./session.ts")).checkSession(project, request),
};
