import { afterAll, beforeAll } from "vitest";
import { requireClient } from "./clients.ts";
import { isolated } from "./isolation.ts";
import { installPacked } from "./npm.ts";
import { createProject } from "./project.ts";
import { mustRun } from "./run.ts";
import { createWorkspace } from "./workspace.ts";

/** Installs the packed build once for a test file, unless the `client` that all its tests need is absent. */
export function useInstallation(client = undefined) {
  const installation = {
    workspace: undefined,
    prefix: undefined,
    newProject: (files = {}) => createProject(installation.workspace, { prefix: installation.prefix, files }),
  };
  if (client && !requireClient(client)) return installation;
  beforeAll(async () => {
    installation.workspace = createWorkspace();
    installation.prefix = await installPacked(installation.workspace);
  });
  afterAll(() => installation.workspace?.remove());
  return installation;
}

// A daemon from an earlier run leaves a port and a process id that mean something else outside a namespace.
export const constraints = (project, ...args) => mustRun(isolated(["constraints", ...args]), project);
