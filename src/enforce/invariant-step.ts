import { type Analysis, isFileEffect, type RunEffect } from "../core/effect.ts";
import type { InvariantStep, StepOutcome } from "../core/events/events.ts";
import { isAnswerable } from "../core/evidence/expected-runs.ts";
import { displayPath } from "../core/paths.ts";
import { conceal } from "../core/secrets/conceal.ts";
import { excerpt, redact } from "../core/secrets/redact.ts";
import type { Project } from "../project/project.ts";

const MOST = { commands: 100, files: 500 };

/** The action that is being judged must read the same as the stored ones that it is compared with. */
const asStored = (command: string) => conceal(excerpt(command, 500));

/** Whether a step shows all of its action. */
export function isWhole({ commands, files }: InvariantStep): boolean {
  return commands.length < MOST.commands && files.length < MOST.files;
}

/** What invariants are shown of an action. A command in a line has the line's outcome only where that is certain. */
export function stepOf({ effects, proven = [] }: Analysis, outcome: StepOutcome, project: Project): InvariantStep {
  const { environment } = project;
  const outcomeOf = (run: RunEffect): StepOutcome => {
    const isCertain = proven.includes(run) && (outcome === "passed" || isAnswerable(run, effects));
    return outcome === "pending" || isCertain ? outcome : "unknown";
  };
  const commands = effects
    .filter((effect) => effect.kind === "run")
    .slice(0, MOST.commands)
    .map((run) => ({ text: asStored([run.names[0], ...run.args].join(" ")), outcome: outcomeOf(run) }));
  const files = effects
    .filter(isFileEffect)
    .filter(({ incidental }) => !incidental)
    .slice(0, MOST.files)
    .map(({ path, kind }) => ({
      path: redact(displayPath(path, project.rootOf(path), environment.home)),
      effect: kind === "create" || kind === "edit" ? ("write" as const) : kind,
    }));
  const line = effects.find((effect) => effect.kind === "line");
  const tool = effects.find((effect) => effect.kind === "call")?.tool;
  return { command: line && asStored(line.text), tool, outcome, commands, files };
}
