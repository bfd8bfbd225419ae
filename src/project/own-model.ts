import { join } from "node:path";
import { Unreadable } from "../core/evidence/history.ts";
import type { ModelConfig } from "../core/rule/config.ts";
import { loadSetups } from "../hosts/index.ts";
import type { Model } from "../model/model.ts";
import { JUDGING } from "./environment.ts";
import type { Project } from "./project.ts";

export function modelConfigOf(project: Project): ModelConfig {
  const { config, configFile, problems } = project.rules.personal;
  // The person may have chosen a local model to keep their code private, so a mistake mustn't fall back to another.
  if (!config.model && problems.some(({ file }) => file === configFile))
    throw new Unreadable("the user's config has a mistake, so it isn't known which model to ask");
  return config.model ?? {};
}

/** The person's model. An agent's client that serves as one is kept from calling our hook. */
export async function modelOf({ runtime }: Project, config: ModelConfig, host?: string): Promise<Model> {
  const clients = (await loadSetups()).flatMap(({ host: { modelProvider }, modelClient }) =>
    modelProvider && modelClient ? [[modelProvider, modelClient]] : [],
  );
  return (await import("../model/index.ts")).findModel(config, {
    clients: Object.fromEntries(clients),
    variables: { ...runtime.variables, [JUDGING]: "1", CONSTRAINT_ENGINE_DAEMON: "off" },
    folder: join(runtime.stateFolder, "model"),
    host,
  });
}
