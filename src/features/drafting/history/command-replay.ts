import { join } from "node:path";
import { filtersOf } from "../../../core/filters/table.ts";
import { escapeRegex } from "../../../core/match/regex.ts";
import type { Condition, Constraint } from "../../../core/rule/constraint.ts";
import { excerpt } from "../../../core/secrets/redact.ts";
import { callContext } from "../../../enforce/call-context.ts";
import { evaluate } from "../../../enforce/evaluate.ts";
import { inGroups } from "../../../enforce/time-limit.ts";
import type { Project } from "../../../project/project.ts";
import { withoutIncidentals } from "../../../project/scopes.ts";
import { prefilterFor } from "../testing/prefilter.ts";
import { prescribedCommands } from "./prescribed-commands.ts";

/** What a rule would do to the commands that the project prescribes. */
export interface PrescribedReport {
  /** How many it was tried on. None if it forbids no command. */
  commands: number;
  hits: { command: string; source: string }[];
}

/** A ban that holds whatever the branch, the session and the command's text. Instructions shorten messages to "...". */
function isPlainBan(condition: Condition): boolean {
  return condition.run !== undefined && filtersOf(condition).every(({ key }) => key === "in");
}

/**
 * Whether the instruction forbids this very command by name, as in "Never run `npm test`; CI does". A rule that stops it
 * is then right, wherever else the project lists it.
 */
function isNamedBy({ when, source, statement, advice }: Constraint, command: string): boolean {
  const instruction = source?.includes(" ") ? source : `${statement} ${advice}`;
  const baseName = (word: string) => word.replace(/^\S*\//, "");
  const typed = baseName(command).split(/\s+/);
  return when
    .flatMap(({ run = [] }) => run)
    .some((pattern) => {
      const words = baseName(pattern.replace(/ \*$/, "")).split(" ");
      const start = typed.slice(0, words.length).join(" ");
      // One word outside backticks may be the name of a product, as in "no docker here".
      const named = new RegExp(`${words.length > 1 ? "\\b" : "[`/]"}${escapeRegex(start)}(?![\\w-])`);
      return words.every((word, at) => word.split("|").includes(typed[at] ?? "")) && named.test(instruction);
    });
}

/** Judges each prescribed command as the hook would here. Nothing is run. */
export async function replayCommands(project: Project, rules: Constraint[]): Promise<PrescribedReport[]> {
  const forms = rules.map((rule, at) => ({
    ...rule,
    id: String(at),
    state: "active" as const,
    when: rule.require || rule.unless.some(({ text, branch }) => text ?? branch) ? [] : rule.when.filter(isPlainBan),
  }));
  const constraints = forms.filter(({ when }) => when.length > 0);
  if (constraints.length === 0) return rules.map(() => ({ commands: 0, hits: [] }));
  const commands = await prescribedCommands(project);
  const area = withoutIncidentals(project.area(true));
  const inputs = { ...callContext(project), scopesFor: () => [{ constraints, area }] };
  const matters = prefilterFor(constraints);
  const stoppedBy = await inGroups(commands, async ({ command, folder }) => {
    const action = { kind: "shell" as const, command };
    if (!matters(action)) return [];
    const { findings } = await evaluate(action, { cwd: join(project.root, folder) }, inputs);
    return findings
      .filter(({ violation, unchecked }) => violation && !unchecked)
      .map(({ constraint }) => constraint.id);
  });
  return forms.map((rule) => ({
    commands: rule.when.length > 0 ? commands.length : 0,
    hits: commands
      .filter(({ command }, at) => stoppedBy[at]?.includes(rule.id) && !isNamedBy(rule, command))
      .map(({ command, source }) => ({ command: excerpt(command, 160), source })),
  }));
}
