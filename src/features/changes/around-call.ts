import type { Caller } from "../../core/action.ts";
import type { Effect } from "../../core/effect.ts";
import { runStep } from "../../enforce/time-limit.ts";
import type { HookEvent } from "../../hosts/host.ts";
import type { Addition } from "../../project/listener.ts";
import { notYetTold } from "../../project/notices.ts";
import type { Project } from "../../project/project.ts";
import { listOf, WIDE_FOLDER_GAP } from "./gaps.ts";
import { destroyedBy, uncopiedTargets } from "./losses.ts";
import { abandonCalls } from "./open-calls.ts";
import { keepBefore, recordedCall } from "./recorder.ts";
import { isTooWide, type WriteScope } from "./scope.ts";
import { ChangeStore } from "./store.ts";

/** Copies the unsaved work, and says what the call would destroy for good. */
export async function beforeCall(
  project: Project,
  event: Extract<HookEvent, { kind: "before" }>,
  scope: WriteScope,
  effects: Effect[],
): Promise<Addition> {
  const store = new ChangeStore(project);
  const { snapshot, gaps } = await keepBefore(store, event, scope);
  if (event.action.kind === "shell" && isTooWide(project, project.checkout?.root ?? project.root))
    gaps.push(WIDE_FOLDER_GAP);
  const notices: string[] = [];
  for (const { message, lasting } of gaps)
    notices.push(
      ...(await notYetTold(project, lasting ? { ...event.caller, session: "every" } : event.caller, [message])),
    );
  const targets = uncopiedTargets(effects, snapshot);
  if (targets.length === 0) return { notices };
  const facts = project.facts();
  const unsaved = await runStep(() => targets.filter((path) => !facts.committed(path)), 1_000);
  if (unsaved.length === 0) return { notices };
  const warning = `can't be undone for ${listOf(project, unsaved)}: no copy is kept of a file over ${store.settings.max_file_mb} MB, or of one that the store has no room for.`;
  return { reason: `This call ${warning}`, notices: [...notices, `this call ${warning}`] };
}

/** Records the call, and tells the agent and the person if it destroyed the person's unsaved work. */
export async function afterCall(
  project: Project,
  event: Extract<HookEvent, { kind: "after" }>,
): Promise<Addition | undefined> {
  const call = await recordedCall(project, event);
  // An edit quotes the text that it replaces, so nothing is lost unseen.
  if (!call || event.action.kind === "edit") return undefined;
  const destroyed = await destroyedBy(new ChangeStore(project), call);
  if (destroyed.length === 0) return undefined;
  const names = listOf(
    project,
    destroyed.map(({ path }) => path),
  );
  const uncopied = destroyed.filter(({ before }) => before?.source === "none").map(({ path }) => path);
  const noCopy = uncopied.length > 0 ? ` There is no copy of ${listOf(project, uncopied)}.` : "";
  const canUndo = uncopied.length < destroyed.length;
  const orOther = call.overlapped ? ", or another session's at the same time," : "";
  return {
    reason: `This call${orOther} destroyed work that the person hadn't saved in git: ${names}.${noCopy} Tell them.${canUndo ? ` Unless they asked for it, put it back with: constraints undo ${call.id}` : ""}`,
    notices: [
      `the agent's call${orOther} destroyed your unsaved work in ${names}.${noCopy}${canUndo ? ` To put it back, type: ce undo ${call.id}` : ""}`,
    ],
  };
}

/** An agent has no call running when a turn begins or ends. */
export function betweenTurns(project: Project, caller: Caller): Promise<void> {
  return abandonCalls(new ChangeStore(project), caller);
}
