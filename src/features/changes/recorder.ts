import { shapeOfAction } from "../../core/events/stored-text.ts";
import { cached } from "../../core/memo.ts";
import { describeAction } from "../../enforce/describe.ts";
import { identityOf } from "../../enforce/identity.ts";
import type { HookEvent } from "../../hosts/host.ts";
import type { Project } from "../../project/project.ts";
import { beginCall, endCall, openName, openNames } from "./open-calls.ts";
import type { CallRecord } from "./records.ts";
import type { WriteScope } from "./scope.ts";
import { ChangeStore } from "./store.ts";

type Before = Extract<HookEvent, { kind: "before" }>;
type After = Extract<HookEvent, { kind: "after" }>;

/** These write content that was there before. */
const RESTORES = /\bgit\b[^\n;&|]*\s(stash|checkout|restore|switch|reset|merge|rebase|pull|cherry-pick|revert)(\s|$)/;

const nameOf = async ({ action, caller }: Before | After) => openName(caller, (await identityOf(action, caller)).call);

/** Copies the unsaved work before a call that may write. */
export async function keepBefore(store: ChangeStore, event: Before, scope: WriteScope): ReturnType<typeof beginCall> {
  const { action, caller } = event;
  const restores = (action.kind === "shell" && RESTORES.test(action.command.slice(0, 2_000))) || undefined;
  return beginCall(
    store,
    await nameOf(event),
    { session: caller.session, action: shapeOfAction(describeAction(action)), restores },
    scope,
  );
}

const recorded = new WeakMap<After, Promise<CallRecord | undefined>>();

/** What a call changed, if anything. It is worked out and stored once, however many listeners ask. */
export function recordedCall(project: Project, event: After): Promise<CallRecord | undefined> {
  return cached(recorded, event, async () => {
    const store = new ChangeStore(project);
    // A file tool that has succeeded wrote its file, however late a busy host reports it.
    const durationMs = event.action.kind === "shell" || event.action.kind === "call" ? event.durationMs : undefined;
    return openNames(store).length > 0 ? endCall(store, await nameOf(event), durationMs) : undefined;
  });
}
