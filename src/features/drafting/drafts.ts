import { mkdirSync } from "node:fs";
import { basename, join } from "node:path";
import { InputError } from "../../core/errors.ts";
import { memo } from "../../core/memo.ts";
import type { Constraint, Response, Severity, State } from "../../core/rule/constraint.ts";
import { dateOf } from "../../core/time.ts";
import { writeNew } from "../../files/text.ts";
import { shortPath } from "../../project/problems.ts";
import type { Project } from "../../project/project.ts";
import { datedId, readableId } from "./ids.ts";
import { constraintOf, logicOf, type Proposal } from "./proposal.ts";
import { faultsOf } from "./testing/verify.ts";

export interface Draft {
  id: string;
  statement: string;
  severity: Severity;
  response: Response;
  /** `draft`, unless the rule was there already. */
  state: State;
  file: string;
  /** The project had a rule that checks the same, so nothing was written. */
  existed: boolean;
}

export type Admission =
  | { draft: Draft; constraint: Constraint; faults?: undefined }
  | { draft?: undefined; constraint?: undefined; faults: string[] };

/** The project's rules by what they check, with those saved since it was opened. */
const knownRulesOf = memo((project: Project) => ({
  byLogic: new Map(project.rules.own.constraints.map((rule) => [logicOf(rule), rule])),
  // A new id must not replace a built-in rule, nor one whose file doesn't load at present.
  ids: new Set(
    [
      ...project.rules.known.map(({ id }) => id),
      ...project.rules.problems.map(({ file }) => basename(file, ".md")),
    ].map((id) => id.toLowerCase()),
  ),
}));

/** A learned rule's id is dated, as its observation's is. */
function freshId(project: Project, { statement, source }: Constraint): string {
  const { ids } = knownRulesOf(project);
  return (source?.startsWith("OBS-") ? undefined : readableId(statement, ids)) ?? datedId(project.runtime.now(), ids);
}

export function draftOf(project: Project, rule: Constraint, existed: boolean): Draft {
  const { id, statement, severity, response, state, file } = rule;
  return { id, statement, severity, response, state, file: file && shortPath(project, file), existed };
}

/** The project's rule that checks what this one would. */
function duplicateOf(project: Project, proposal: Proposal): Constraint | undefined {
  return knownRulesOf(project).byLogic.get(logicOf(proposal));
}

/** Never overwrites a file: an id that another process has just taken is drawn again. */
function write(project: Project, rule: Constraint, text: string, ownId?: string): Constraint {
  const { byLogic, ids } = knownRulesOf(project);
  const folder = join(project.rules.own.directory, "draft");
  const id = ownId ?? freshId(project, rule);
  const saved = { ...rule, id, file: join(folder, `${encodeURIComponent(id).replace(/^\./, "%2E")}.md`) };
  ids.add(id.toLowerCase());
  mkdirSync(folder, { recursive: true });
  try {
    writeNew(saved.file, text);
  } catch (error) {
    if (ownId || (error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
    return write(project, rule, text);
  }
  byLogic.set(logicOf(saved), saved);
  return saved;
}

async function admit(project: Project, rule: Constraint, text: string | undefined, ownId?: string): Promise<Admission> {
  const faults = await faultsOf(rule);
  if (faults.length > 0) return { faults };
  const duplicate = duplicateOf(project, rule);
  if (!duplicate && ownId && project.rules.known.some(({ id }) => id === ownId))
    throw new InputError(`${rule.file}: the id ${ownId} is taken by another rule. Remove the "id" line, or change it.`);
  const constraint = duplicate ?? (text === undefined ? rule : write(project, rule, text, ownId));
  return { draft: draftOf(project, constraint, duplicate !== undefined), constraint };
}

/** Verifies a proposal, and writes it as a draft unless the project has it already. Open the project with all states. */
export async function saveDraft(project: Project, proposal: Proposal): Promise<Admission> {
  const { constraintText } = await import("../../rules/format/constraint-text.ts");
  const text = constraintText({ ...proposal, created: dateOf(project.runtime.now()) });
  return admit(project, constraintOf(proposal, "proposal"), text);
}

/** What `saveDraft` would say, with nothing written. A new draft has no id or file. */
export function previewDraft(project: Project, proposal: Proposal): Promise<Admission> {
  return admit(project, constraintOf(proposal, "", ""), undefined);
}

/** Like `saveDraft`, for a rule file's text, which is kept as it was written. `file` names it in messages. */
export async function saveDraftText(project: Project, text: string, file: string): Promise<Admission> {
  const { parseRule } = await import("./rule-text.ts");
  const { rule, ownId, faults } = parseRule(text, file);
  return rule ? admit(project, rule, text, ownId) : { faults };
}
