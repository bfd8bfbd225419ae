import type { Caller } from "../../core/action.ts";
import type { Analysis } from "../../core/effect.ts";
import { runStep } from "../../enforce/time-limit.ts";
import type { HookEvent } from "../../hosts/host.ts";
import { joined } from "../../hosts/reply.ts";
import type { Addition } from "../../project/listener.ts";
import { notYetTold } from "../../project/notices.ts";
import type { Project } from "../../project/project.ts";
import { listOf, WIDE_FOLDER_GAP } from "./gaps.ts";
import { noteOwnEdits } from "./judging/own-edits.ts";
import { destroyedBy, uncopiedTargets } from "./losses.ts";
import { abandonCalls } from "./open-calls.ts";
import { type After, keepBefore, recordCall } from "./recorder.ts";
import type { CallRecord } from "./records.ts";
import { isTooWide, type WriteScope } from "./scope.ts";
import { ChangeStore } from "./store.ts";

/** Copies the unsaved work, and says what the call would destroy for good. */
export async function beforeCall(
  project: Project,
  event: Extract<HookEvent, { kind: "before" }>,
  scope: WriteScope,
  analysis: Analysis | undefined,
): Promise<Addition> {
  const store = new ChangeStore(project);
  const effects = analysis?.effects ?? [];
  const { snapshot, gaps } = await keepBefore(store, event, scope, effects);
  if (event.action.kind === "shell" && isTooWide(project, project.checkout?.root ?? project.root))
    gaps.push(WIDE_FOLDER_GAP);
  if (event.action.kind === "shell" && analysis) await project.history.tolerate(noteOwnEdits(project, event, analysis));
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

/** Records the call, and says what it destroyed and which rules its changes break. */
export function afterCall(project: Project, event: After): Promise<Addition | undefined> {
  const store = new ChangeStore(project);
  return recordCall(store, event, (call) => respondTo(store, event, call));
}

async function respondTo(store: ChangeStore, event: After, call: CallRecord): Promise<Addition | undefined> {
  const { project } = store;
  // An edit quotes the text that it replaces, so nothing is lost unseen.
  if (event.action.kind === "edit") return undefined;
  const lost = await lossNotice(store, call);
  if (event.action.kind !== "shell") return lost;
  const { judgeCall } = await import("./judging/after-call.ts");
  const broken = await project.history.tolerate(judgeCall(project, event, call));
  return {
    reason: joined("\n\n", lost?.reason, broken?.reason),
    notices: [lost, broken].flatMap((addition) => addition?.notices ?? []),
  };
}

/** Tells the agent and the person if the call destroyed the person's unsaved work. */
async function lossNotice(store: ChangeStore, call: CallRecord): Promise<Addition | undefined> {
  const { project } = store;
  const destroyed = await destroyedBy(store, call);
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
