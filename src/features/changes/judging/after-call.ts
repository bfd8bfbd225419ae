import type { Action, Caller } from "../../../core/action.ts";
import type { EventData } from "../../../core/events/events.ts";
import { displayPath, isWithin } from "../../../core/paths.ts";
import type { Constraint } from "../../../core/rule/constraint.ts";
import { excerpt, redact } from "../../../core/secrets/redact.ts";
import { decide } from "../../../core/verdict/decide.ts";
import type { Finding } from "../../../core/verdict/judge.ts";
import { stops, type Verdict } from "../../../core/verdict/verdict.ts";
import { listed, type Violation } from "../../../core/verdict/violation.ts";
import { evaluate } from "../../../enforce/evaluate.ts";
import { identityOf } from "../../../enforce/identity.ts";
import { applyExemptions, standingViolations } from "../../../enforce/overrides/exemptions.ts";
import { record } from "../../../enforce/record.ts";
import { inGroups } from "../../../enforce/time-limit.ts";
import type { HookEvent } from "../../../hosts/host.ts";
import type { Addition } from "../../../project/listener.ts";
import type { Project } from "../../../project/project.ts";
import { type CallRecord, type ChangedFile, isLink } from "../records.ts";
import { ChangeStore } from "../store.ts";
import { contextAfterCall, findingsAbout, type MadeEdit, textOf } from "./findings.ts";

/** Each file's earlier content may cost a git call. */
const MOST_FILES = 500;
const MOST_SHOWN = 5;
/** A call's rules are applied shortly before its record begins. */
const DECISION_MS = 5_000;
/** We and the hosts write these at any time, also while a command runs. */
const WRITTEN_BY_HOOKS =
  /\/(output\/hooks|\.learnings)\/|\/\.?constraints\/(\.gitignore|metadata\.json)$|\/settings\.local\.json$/;

function ownFiles({ files }: CallRecord, { anywhere, paths }: EventData["editing"]): ChangedFile[] {
  return files.filter(({ path, before, after, early }) => {
    if (early || before?.id === after?.id || (after && isLink(after)) || WRITTEN_BY_HOOKS.test(path)) return false;
    const stored = redact(path);
    return anywhere || paths.some((each) => isWithin(each, stored));
  });
}

/** `all` has every file that the call changed, since the source of a move may not be among the `files` to judge. */
async function editsOf(store: ChangeStore, files: ChangedFile[], all: ChangedFile[]): Promise<MadeEdit[]> {
  const deleted = new Map(all.flatMap(({ path, before, after }) => (after ? [] : [[before?.id, path] as const])));
  const edits = await inGroups(files, async ({ path, before, after }): Promise<MadeEdit> => {
    const from = !before && after?.size ? deleted.get(after.id) : undefined;
    const [old, next] = [before && (await textOf(store, path, before)), after && (await textOf(store, path, after))];
    // With one side unknown, no line is known to be added or removed.
    const isKnown = (!before || old !== undefined) && (!after || next !== undefined);
    return isKnown ? { path, before: old, after: next, from } : { path, before: before && "", after: after && "" };
  });
  const moved = new Set(edits.map(({ from }) => from));
  return edits.filter(({ path }) => !moved.has(path));
}

/** The rules that have had their say before the call: they warned, or the person let the call through. */
async function alreadyApplied(
  { history }: Project,
  { session, time }: CallRecord,
  call: string,
): Promise<Set<unknown>> {
  const recent = { session, since: time - DECISION_MS };
  // Where calls have no ids, this leaves out what was found after an earlier run of the same command.
  const violations = (await history.events({ kind: "violation", ...recent })).filter(
    ({ data }) => data.call === call && (stops(data.verdict as Verdict) || !stops(data.response)),
  );
  const overridden = (await history.events({ kind: "overridden", ...recent })).filter(({ data }) => data.call === call);
  return new Set([...violations, ...overridden].map(({ rule }) => rule));
}

/** Whether the rule has an `unless` for a command that the call ran. */
async function excusesCommand(project: Project, rule: Constraint, action: Action, caller: Caller): Promise<boolean> {
  const when = rule.unless.filter(({ run }) => run !== undefined);
  if (when.length === 0) return false;
  const constraints = [{ ...rule, when, unless: [], require: undefined }];
  const scopesFor = () => [{ constraints, area: project.area(true) }];
  const context = { ...contextAfterCall(project, caller), scopesFor };
  return (await evaluate(action, caller, context)).findings.length > 0;
}

function explanation(violations: Violation[], files: string[], { id }: CallRecord): string {
  const broken = violations
    .slice(0, MOST_SHOWN)
    .map(({ constraint_id, severity, statement, evidence, message }) =>
      [
        `This command's changes break rule ${constraint_id} (${severity}): ${statement}`,
        `Found: ${evidence.observed}`,
        ...(message === statement ? [] : [`What to do: ${message.slice(0, 1200)}`]),
      ].join("\n"),
    );
  const undo = `Nothing was reverted. To undo the command's changes, run: constraints undo ${id}`;
  const [stopping] = violations.filter(({ response }) => stops(response));
  const gate =
    stopping &&
    `You can't commit or finish until this is put right in ${listed(files, 10)}. To keep it, the person can type: ce override ${stopping.constraint_id} REASON`;
  return [...broken, undo, gate].filter(Boolean).join("\n\n");
}

/** Applies the rules to the agent's own edits in a call that has ended, and tells the agent what they break. */
export async function judgeCall(
  project: Project,
  event: Extract<HookEvent, { kind: "after" }>,
  changed: CallRecord,
): Promise<Addition | undefined> {
  if (changed.overlapped || changed.unfinished || changed.undoes) return undefined;
  const { history, world } = project;
  const { action, caller } = event;
  const { session } = caller;
  const identity = await identityOf(action, caller);
  const editing = await history.last({
    kind: "editing",
    session,
    call: identity.call,
    since: changed.time - DECISION_MS,
  });
  const files = editing ? ownFiles(changed, editing.data) : [];
  if (files.length === 0) return undefined;

  const edits = await editsOf(new ChangeStore(project), files.slice(0, MOST_FILES), changed.files);
  const applied = await alreadyApplied(project, changed, identity.call);
  const all = await findingsAbout(project, caller, edits, ({ id }) => !applied.has(id));
  const notices = all.flatMap(({ constraint, unchecked }) =>
    unchecked ? `${constraint.id} couldn't be checked against a command's changes: ${unchecked}` : [],
  );
  if (files.length > MOST_FILES)
    notices.push(
      `a command changed ${files.length} files, and the rules were applied to the first ${MOST_FILES} only.`,
    );
  const found: Finding[] = [];
  for (const finding of all)
    if (!finding.unchecked && !(await excusesCommand(project, finding.constraint, action, caller))) found.push(finding);
  const outcomes = await applyExemptions(project, found, caller, identity, true);
  await record(project, outcomes, { action, caller, identity, verdict: "warn" });

  const violations = decide(standingViolations(outcomes), 0).violations.filter(({ response }) => response !== "log");
  const stopping = new Set(violations.flatMap(({ constraint_id, response }) => (stops(response) ? constraint_id : [])));
  const faulty = new Set<string>();
  for (const edit of stopping.size > 0 ? edits : [])
    for (const finding of await findingsAbout(project, caller, [edit], ({ id }) => stopping.has(id))) {
      const { constraint, path = edit.path } = finding;
      const file = files.find((each) => each.path === path);
      const data = { record: changed.id, path: redact(path), committed: file?.after?.source === "git" };
      await history.append({ kind: "unrepaired", session, rule: constraint.id, key: `${changed.id} ${path}`, data });
      faulty.add(excerpt(displayPath(path, project.root, world.home)));
    }
  return { reason: violations.length > 0 ? explanation(violations, [...faulty], changed) : undefined, notices };
}
