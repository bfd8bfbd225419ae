import type { Project } from "../project/project.ts";
import { type SessionFacts, sessionFacts } from "../project/session-facts.ts";
import { type CheckSettings, LiveChecks } from "./checks.ts";
import type { EvaluationInputs } from "./evaluate.ts";
import { schedulerFor } from "./scheduler.ts";

/** All that `evaluate` needs for one call: a hook's, a check's or an audit's. */
export type CallContext = EvaluationInputs & SessionFacts & { checks: LiveChecks };

export function callContext(project: Project, settings: CheckSettings = {}): CallContext {
  return {
    ...sessionFacts(project, settings.session),
    checks: new LiveChecks(project, settings),
    scopesFor: (effects) => project.rules.scopesFor(effects),
    scheduler: schedulerFor(project.runtime),
  };
}
