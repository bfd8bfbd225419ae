import type { Caller, FileChange } from "../../../core/action.ts";
import type { Facts } from "../../../core/facts.ts";
import type { Constraint } from "../../../core/rule/constraint.ts";
import type { Finding } from "../../../core/verdict/judge.ts";
import { type CallContext, callContext } from "../../../enforce/call-context.ts";
import { evaluate } from "../../../enforce/evaluate.ts";
import { singleCallerScheduler } from "../../../enforce/scheduler.ts";
import type { Project } from "../../../project/project.ts";
import type { Version } from "../records.ts";
import type { ChangeStore } from "../store.ts";

/** A larger file is judged by its path alone. */
export const MOST_TEXT_BYTES = 2_000_000;
/** The hook waits 12 seconds for the daemon. */
const JUDGING_MS = 8_000;

/** A change that has been made. A text is undefined where there is no file. */
export interface MadeEdit {
  path: string;
  before?: string;
  after?: string;
  /** The file was moved here from this path, with its content unchanged. */
  from?: string;
}

/** Undefined if the content wasn't kept, or is too large to search. */
export async function textOf(store: ChangeStore, path: string, version: Version): Promise<string | undefined> {
  return (version.size ?? 0) > MOST_TEXT_BYTES ? undefined : (await store.content(path, version))?.toString();
}

function changeOf({ path, after, from }: MadeEdit): FileChange {
  if (from !== undefined) return { kind: "edit", path: from, replacements: [], moveTo: path };
  return after === undefined ? { kind: "delete", path } : { kind: "write", path, content: after };
}

/** The facts as they were before the edits. Lost work is left out, because the record of changes reports that. */
function factsBefore(facts: Facts, edits: MadeEdit[]): Facts {
  const texts = new Map(edits.map(({ path, before }) => [path, before]));
  const moved = new Set(edits.flatMap(({ from }) => from ?? []));
  const earlier: Partial<Facts> = {
    kind: (path) => (texts.has(path) ? (texts.get(path) === undefined ? undefined : "file") : facts.kind(path)),
    text: (path, most) => (texts.has(path) ? texts.get(path) : facts.text(path, most)),
    committed: (path) => moved.has(path) || facts.committed(path),
    unsaved: () => [],
  };
  return Object.assign(Object.create(facts), earlier);
}

/** The daemon finishes a slow decision itself here, because another process would have to do the whole call's end again. */
export function contextAfterCall(project: Project, { session, host }: Caller): CallContext {
  return { ...callContext(project, { session, host }), scheduler: singleCallerScheduler(), timeLimit: JUDGING_MS };
}

/** What the rules that `pick` gives make of edits, as if a tool were about to make them. Each rule has one finding at most. */
export async function findingsAbout(
  project: Project,
  { session, host, agent, cwd }: Caller,
  edits: MadeEdit[],
  pick: (constraint: Constraint) => boolean,
): Promise<Finding[]> {
  const context = contextAfterCall(project, { session, host, cwd });
  const { findings } = await evaluate(
    { kind: "patch", changes: edits.map(changeOf) },
    { session, host, agent, cwd },
    {
      ...context,
      worker: project.environment.worker,
      facts: factsBefore(context.facts, edits),
      scopesFor: (effects) =>
        context.scopesFor(effects).map((scope) => ({ ...scope, constraints: scope.constraints.filter(pick) })),
    },
  );
  return findings.filter(({ violation }) => violation !== undefined);
}
